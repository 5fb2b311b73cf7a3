"""Define, search, explain, reports, and many texts in one scan."""

from nativelike.model.glossary import Entry
from nativelike.stream.store.tokens import Access, Tokens
from nativelike.workers.score import score_role
from tests.support.server import client_for
from tests.support.stores import everything_in


def test_define_takes_its_language_from_the_header_or_the_query(serve, real_store, tmp_path):
    (tmp_path / "translations").mkdir()
    (tmp_path / "glossary.csv").write_text("form,meaning,regions,id\nknackered,very tired,uk,k1\n")
    (tmp_path / "translations/es.csv").write_text("id,english,translation\nk1,9027f3,agotado\n")
    api, before = serve(real_store, model=tmp_path), everything_in(real_store)

    def define(query, header=""):
        return api.get(f"/v1/define?{query}", headers={"Accept-Language": header})

    sense = {"form": "knackered", "meaning": "very tired", "example": None, "regions": ["uk"], "tags": []}
    assert define("q=knakered", "es-MX,en;q=0.5").json() == {"senses": [sense | {"translation": "agotado"}]}
    assert define("q=knackered&language=off", "es").json() == {"senses": [sense | {"translation": None}]}
    assert define("q=zorbling&community=bakers").json() == {"senses": []}
    assert [define(query).status_code for query in ("q=", "q=a&language=xx", f"q={'a' * 1001}")] == [422] * 3
    assert everything_in(real_store) == before


def test_the_glossary_is_searched_by_form_and_meaning_a_page_at_a_time(serve, real_store):
    real_store.communities.add_entries("bakers", [Entry("proofed out", "very tired", regions=("uk",))], by="a test")
    real_store.communities.mute("bakers", "knackered", by="a test")
    api = serve(real_store)

    def search(**query):
        return api.get("/v1/glossary/search", params={"q": "tired", "region": "uk"} | query).json()

    everything, ours = search(limit=200), [sense["form"] for sense in search(community="bakers", limit=200)["senses"]]
    assert "knackered" in [sense["form"] for sense in everything["senses"]] and everything["next"] is None
    assert ours[0] == "proofed out" and "knackered" not in ours
    assert search(limit=2, offset=1) == {"senses": everything["senses"][1:3], "next": 3}
    assert all("uk" in sense["regions"] for sense in everything["senses"])


def test_many_texts_give_what_each_gives_alone(serve, real_store, detector):
    api = serve(real_store, score_role(detector=detector), server_scan_seconds=80)
    texts = ["They fobbed us off.", "", {"id": "b", "text": "Give me a ballpark figure."}]
    results = api.post("/v1/scans", json={"texts": texts, "asked": True}).json()["results"]
    alone = [api.post("/v1/scan", json={"asked": True} | (t if "id" in t else {"text": t})).json() for t in texts]
    assert [(r["id"], r["plain"]) for r in results] == [(r["id"], r["plain"]) for r in alone]
    assert [[flag["form"] for flag in r["flags"]] for r in results] == [["fob someone off"], [], ["ballpark figure"]]
    too_much = ([], ["a"] * 201, ["a", "a" * 50_001], ["a" * 40_000] * 3)
    assert [api.post("/v1/scans", json={"texts": texts}).status_code for texts in too_much] == [422, 422, 413, 413]


def test_an_explanation_is_counted_and_can_be_reported(serve, real_store, detector):
    api = serve(real_store, score_role(detector=detector), server_scan_seconds=80)
    with client_for(api.port, Tokens(real_store.connection).create("app", Access.READER, (), by="a test")) as reader:
        (gloss,) = reader.post("/v1/explain", json={"text": "They fobbed us off.", "community": "a"}).json()["glosses"]
        report = {"community": "a", "expression": gloss["reference"]}
        assert reader.post("/v1/reports", json=report).status_code == 403
    assert (gloss["words"], gloss["start"], gloss["senses"][0]["form"]) == ("fobbed us off", 5, "fob someone off")
    assert api.post("/v1/reports", json=report).status_code == 204
    assert api.post("/v1/reports", json=report | {"expression": "asdfghjkl"}).status_code == 422
    (suggestion,) = api.get("/v1/suggestions").json()
    assert (suggestion["origin"], suggestion["meaning"]) == ("report", gloss["senses"][0]["meaning"])
    assert api.get("/v1/requests").json() == {
        "requests": {"explain": 1, "define": 0, "check": 0},
        "expressions": [{"form": "fob someone off", "count": 1}],
    }
