"""BPMN 2.0 process models. A model's text is the names of its components; its structure, the paths along its flows."""

import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

import pyarrow as pa

from graphclust.model.errors import InputError
from graphclust.readers.decoding import decode
from graphclust.readers.records import Reading, Records
from graphclust.text.structure import structure_of

_MODEL = "{http://www.omg.org/spec/BPMN/20100524/MODEL}"

# Tools disagree on the kind of a task, and on whether an event throws or catches, so those are one type each.
_TASKS = "task userTask manualTask serviceTask scriptTask sendTask receiveTask businessRuleTask choreographyTask"
_SUBPROCESSES = "subProcess adHocSubProcess transaction callActivity subChoreography callChoreography"
_NODE_TYPES = {
    **dict.fromkeys(_TASKS.split(), "task"),
    **dict.fromkeys(_SUBPROCESSES.split(), "subprocess"),
    "startEvent": "start",
    "endEvent": "end",
    "intermediateCatchEvent": "event",
    "intermediateThrowEvent": "event",
    "boundaryEvent": "boundary",
    "exclusiveGateway": "xor",
    "parallelGateway": "and",
    "inclusiveGateway": "or",
    "eventBasedGateway": "race",
    "complexGateway": "complex",
}
# What a reader of the diagram sees. Tools fill the names of other elements with words of their own.
_LABELLED = {
    *_NODE_TYPES,
    *["participant", "lane", "sequenceFlow", "messageFlow", "dataObjectReference", "dataStoreReference"],
}
_LINE_BREAK = re.compile(r"&#(x0*[AD]|1[03]);|<br ?/?>", re.IGNORECASE)
_DEFAULT_FLOW_NAME = re.compile(r"(sequence|message)[ _]?flow[ _]?\d*", re.IGNORECASE)


def read_models(contents: Mapping[str, bytes], name: str, reading: Reading) -> Records:
    """A row for each file that holds a model. Each of the others is named in a note."""
    models, faults = {}, []
    for file, data in contents.items():
        try:
            models[file] = _model(_parse(data, file, reading.encoding))
        except InputError as error:
            faults.append(str(error))
    if not models:
        raise InputError(faults[0])
    texts, structures, node_counts = zip(*models.values(), strict=True)
    table = pa.table({"id": list(models), "text": texts, "nodes": node_counts})
    notes = tuple(f"Left out: {fault}" for fault in faults)
    return Records(table, name, notes, text=("text",), id="id", structures=structures)


def _parse(data: bytes, file: str, encoding: str | None) -> Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser

    parser = DefusedXMLParser()
    position = parser.parser
    content = decode(data, file, encoding)[0] if encoding else data  # XML declares its own encoding.
    try:
        parser.feed(content)
        root = parser.close()
    except ParseError as error:
        raise InputError(f"Line {error.position[0]:,} of {file} is broken XML: {ErrorString(error.code)}.") from None
    except DefusedXmlException:
        raise InputError(
            f"Line {position.CurrentLineNumber:,} of {file} declares an XML entity, which is not allowed."
        ) from None
    except (ValueError, LookupError):
        raise InputError(f"Line 1 of {file} declares an encoding that the XML parser lacks; give --encoding.") from None
    if root.tag != _MODEL + "definitions":
        raise InputError(f"Line 1 of {file} does not start a BPMN 2.0 model.")
    return root


def _model(root: Element) -> tuple[str, str, int]:
    labels, types, flows = [], {}, set()
    for element in root.iter():
        kind = element.tag.removeprefix(_MODEL)
        if kind == element.tag:
            continue
        # Some tools escape the line breaks in a name twice.
        id, label = element.get("id", ""), " ".join(_LINE_BREAK.sub(" ", element.get("name", "")).split())
        if kind in _LABELLED and label and label != id and not _DEFAULT_FLOW_NAME.fullmatch(label):
            labels.append(label)
        if kind in _NODE_TYPES:
            types[id] = _NODE_TYPES[kind]
        if kind == "sequenceFlow":
            flows.add((_id(element, "sourceRef"), _id(element, "targetRef")))
        elif kind == "boundaryEvent":
            flows.add((_id(element, "attachedToRef"), id))
    # Sorted, since the order of the elements in a file means nothing. The full stops keep phrases within one name.
    text = "\n".join(label if label[-1] in ".?!" else label + "." for label in sorted(labels))
    return text, structure_of(types, flows), len(types)


def _id(element: Element, reference: str) -> str:
    return element.get(reference, "").strip().rpartition(":")[2]  # A reference may carry a namespace prefix.
