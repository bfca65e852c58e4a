"""Name each part after its folder or file, no two alike."""

from collections import Counter
from collections.abc import Iterable, Sequence

from graph.components.grouping import Place
from graph.components.survey import Survey
from graph.components.words import CONTAINERS, FACADES, capitalised, phrase, spelled_out
from graph.imports.base import join
from snapshot.languages import traits_of
from snapshot.paths import folder_of, stem_of
from snapshot.redact.redactor import redact


def names_for(places: Sequence[Place], survey: Survey, taken: Sequence[str] = ()) -> list[str]:
    """Where two would have one name, each also says where it lies."""
    plain = [capitalised(_name(place, survey)) for place in places]
    folders = {place.home for place in places if place.kind == "folder"}
    for index, place in enumerate(places):
        if place.home in survey.files and place.home.rpartition(".")[0] in folders:  # `Helpers.php` beside `Helpers/`
            plain[index] += " file"
    uses = Counter(name.lower() for name in [*plain, *taken])
    wheres = [
        _where(place, survey) if uses[name.lower()] > 1 else "" for place, name in zip(places, plain, strict=True)
    ]
    namesakes = Counter(zip(plain, wheres, strict=True))
    names = list(taken)
    for place, name, in_app in zip(places, plain, wheres, strict=True):
        is_ambiguous = in_app and namesakes[name, in_app] > 1  # two in one app are told apart by their folders
        where = (is_ambiguous and redact(_telling_folder(folder_of(place.home)))) or in_app
        names.append(unique_name(f"{name} ({where})" if where else name, names))
    return names[len(taken) :]


def unique_name(name: str, taken: Iterable[str]) -> str:
    used = {other.lower() for other in taken}
    numbered = (f"{name} {number}" for number in range(2, len(used) + 3))
    return next(candidate for candidate in (name, *numbered) if candidate.lower() not in used)


def _name(place: Place, survey: Survey) -> str:
    if place.kind == "folder":
        return _name_of_folder(place, survey)
    if place.kind == "files":
        return _name_of_loose_files(place, survey)
    stem = stem_of(redact(place.home))  # first, since some credentials hold a dot
    if stem in FACADES:
        return f"{phrase(_telling_folder(folder_of(place.home)) or survey.project_name)} {stem.strip('_')}"
    return phrase(stem)


def _name_of_folder(place: Place, survey: Survey) -> str:
    """With the name of the folder above, if that holds no other code: `management/commands`."""
    parent, _, own = place.home.rpartition("/")
    name, above = phrase(spelled_out(own, map(stem_of, place.files))), parent.rpartition("/")[2]
    is_alone = survey.folder_weights[parent] - survey.folder_weights[place.home] < 0.1
    if own in ("src", "Sources") or (own == "lib" and join(parent, "pubspec.yaml") in survey.files):
        return phrase(above or survey.project_name)
    return (
        f"{phrase(above)} {name}"
        if is_alone and ("/" in parent or own == "app") and above.lower() not in CONTAINERS and above != own
        else name
    )


def _name_of_loose_files(place: Place, survey: Survey) -> str:
    """In Go and Java they are a package, and so go by the folder's name alone."""
    folder = place.home.rpartition("/")[2] or survey.project_name
    if all(traits_of(path).shares_folder for path in place.files):
        return "main" if survey.files[place.files[0]].facts.package == "main" and not place.home else phrase(folder)
    if folder == "src":
        return f"{phrase(_telling_folder(place.home) or survey.project_name)} source files"
    return f"{phrase(folder)} files"


def _where(place: Place, survey: Survey) -> str:
    if not place.home:
        return "root"
    app = max((root for root in survey.app_roots if place.home.startswith(f"{root}/")), key=len, default="")
    parent = folder_of(place.home)
    return redact(_telling_folder(app) or _telling_folder(parent) or parent.rpartition("/")[2])


def _telling_folder(folder: str) -> str:
    return next((segment for segment in reversed(folder.split("/")) if segment.lower() not in CONTAINERS), "")
