"""The one outside request that no setting of Streamlit's turns off."""

from streamlit import net_util


def never_look_up_own_address() -> None:
    """When a foreign page tries to connect, Streamlit asks a web service for this computer's public address."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
