from graph.components.words import phrase
from tests.support.systems import system_of

FOLDER = "backup" + "AKIA" + "Q7ZRX2MK9VLP4TNB"


def test_a_credential_in_a_name_is_gone_before_the_name_is_split_or_lowered():
    (app,) = system_of({f"{FOLDER}/go.mod": "module a", f"{FOLDER}/a.go": "package a"}).apps
    assert (phrase(FOLDER), app.id) == ("backup redacted", "backup-redacted")
