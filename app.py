"""The dashboard: `streamlit run app.py`, or `graphclust dashboard`."""

from graphclust.dashboard.frame import show_app

show_app()
