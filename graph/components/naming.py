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
    repeated = {name for name, count in Counter([*plain, *taken]).items() if count > 1}
    for index, place in enumerate(places):
        if place.home in survey.files and place.home.rpartition(".")[0] in folders:  # `Helpers.php` beside `Helpers/`
            plain[index] += " file"
        elif place.home.endswith(")") and plain[index] in repeated:  # the route group `(api)` beside `api`
            plain[index] += " group"
    uses = Counter(name.lower() for name in [*plain, *taken])
    choices = [
        [f"{name} ({where})" for where in _wheres(place, name, survey)] if uses[name.lower()] > 1 else [name]
        for place, name in zip(places, plain, strict=True)
    ]
    return _distinct(choices, places, taken)


def _distinct(choices: list[list[str]], places: Sequence[Place], taken: Sequence[str]) -> list[str]:
    """For each place its first choice, unless another wants that too; then the first that no other could take."""
    claims = Counter(choice.lower() for own in (*choices, taken) for choice in set(own))
    favourites = Counter(name.lower() for name in (*(own[0] for own in choices), *taken))
    names: dict[int, str] = {}
    # The deepest has the most ways to differ, so it chooses first and leaves the shorter ones to the others.
    for index in sorted(range(len(places)), key=lambda index: -places[index].home.count("/")):
        own = choices[index]
        free = (choice for choice in own if claims[choice.lower()] == 1)
        chosen = own[0] if favourites[own[0].lower()] == 1 else next(free, own[-1])
        claims.subtract(choice.lower() for choice in set(own) - {chosen})
        names[index] = unique_name(chosen, [*taken, *names.values()])
    return [names[index] for index in range(len(places))]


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
    is_telling = above.lower() not in CONTAINERS and above.strip("()") != own
    return f"{phrase(above)} {name}" if is_alone and is_telling and ("/" in parent or own == "app") else name


def _name_of_loose_files(place: Place, survey: Survey) -> str:
    """In Go and Java they are a package, and so go by the folder's name alone."""
    folder = place.home.rpartition("/")[2] or survey.project_name
    if all(traits_of(path).shares_folder for path in place.files):
        return "main" if survey.files[place.files[0]].facts.package == "main" and not place.home else phrase(folder)
    if folder == "src":
        return f"{phrase(_telling_folder(place.home) or survey.project_name)} source files"
    return f"{phrase(folder)} files"


def _wheres(place: Place, name: str, survey: Survey) -> list[str]:
    """The ways to say where it lies, the shortest first: its app, a folder above it, ever more of its path."""
    folders = place.home.split("/")[:-1]
    if not folders:
        return ["root"]
    app = max((root for root in survey.app_roots if place.home.startswith(f"{root}/")), key=len, default="")
    telling = [each for each in reversed(folders) if each.lower() not in CONTAINERS]
    words = [each.strip("()") for each in (_telling_folder(app), *telling)]
    paths = ["/".join(folders[-length:]) for length in range(1, len(folders) + 1)]
    paths = ["/".join(dict.fromkeys(words[:2])), *(path for path in paths if not path.startswith("("))]
    return [redact(where) for where in (*words, *paths, place.home) if where.lower() not in ("", name.lower())]


def _telling_folder(folder: str) -> str:
    return next((segment for segment in reversed(folder.split("/")) if segment.lower() not in CONTAINERS), "")
