import base64
import tracemalloc

from daykeeper.nodes.routing import attachments


def send(person, data):
    run = person.message([{"type": "file", "base64": data, "mime_type": "text/csv", "filename": "a.csv"}])
    return person.keeper.graph.invoke(**run)["cards"]


def test_base64_with_spaces_is_read_and_too_much_of_it_is_refused_before_it_is_decoded(ann, monkeypatch):
    send(ann, " ".join(base64.b64encode(b"date,description,amount\n2027-06-01,tea,-12.00\n").decode()))
    assert ann.amounts() == ["12.00"]

    monkeypatch.setattr(attachments, "MAX_MEGABYTES", 1)
    data = "QU " * 2**21
    tracemalloc.start()
    try:
        [card] = send(ann, data)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (card["code"], peak < len(data)) == ("import.too_large", True)
