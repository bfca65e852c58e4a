"""Commands that remove what a cloud or a cluster holds, and that no deploy brings back."""

from collections.abc import Iterator

from platforms.shell.actions.action import Action, Reader
from platforms.shell.actions.databases import has_failed, is_for_tests
from platforms.shell.arguments import names, split_arguments
from platforms.shell.flow import LocatedCommand
from platforms.shell.output import Output

# For each tool, the sets of words that make it do so.
_REMOVALS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(names("terraform tofu pulumi cdk"), ("destroy",)),
    **dict.fromkeys(names("fly flyctl"), ("volumes destroy", "apps destroy")),
    "kubectl": ("delete namespace", "delete ns", "delete pvc", "delete pv"),
    "aws": ("s3 rm --recursive", "s3 rb --force", "delete-db-instance", "delete-table", "delete-stack"),
    "gsutil": ("rm -r",),
    "gcloud": ("storage rm -r", "storage rm --recursive", "sql delete", "projects delete"),
    "az": ("group delete",),
    "gh": ("repo delete",),
}
_VALUED = names("-n --namespace --context --profile --region --project -a --app -var -var-file -target")


def _read(step: LocatedCommand, output: Output) -> Iterator[Action]:
    program, texts = step.command.program, [word.text for word in step.command.arguments]
    operands = split_arguments(step.command.arguments, _VALUED).operands
    given = {*(word.text for word in operands), *(text for text in texts if text.startswith("-"))}
    removal = next((words for words in map(names, _REMOVALS[program]) if words <= given), None)
    if not removal or any(text.startswith(("--dry-run", "-help")) for text in texts):
        return
    if not is_for_tests(step) and not has_failed(step, output):
        named = [word.text.rpartition("://")[2] for word in operands if word.literal and word.text not in removal]
        yield Action("cloud_removed", named[-1] if named else program)


READER = Reader(frozenset(_REMOVALS), _read, names("destroy delete rm rb delete-db-instance delete-table delete-stack"))
