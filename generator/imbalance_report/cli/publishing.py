"""What `publish` says before it asks."""

from ..output.publication import Change, Host, Request
from .terminal import say


def show_change(request: Request, change: Change, host: Host, public: bool) -> None:
    say(f"To {host.name}:")
    for name, listing in change.listings.items():
        files = [path for path in change.write if path.startswith(f"{name}/")]
        size = sum(len(change.write[path]) for path in files)
        say(f"  {name}/ ({len(files)} files, {size / 1e6:.1f} MB): {listing.title}")
        say(f"      {listing.headline}")
        if earlier := change.replaced.get(name):
            say(f"      Replaces {earlier.title} ({earlier.date}): {earlier.headline}")
        say(f"      Values will be public from: {', '.join(request.reports[name].public_columns)}.")
    for name in change.removed:
        say(f"  {name}/ is taken down.")
    say(f"  {change.index_name} lists the reports.")
    if change.index_name != "index.html":
        say("  The home page that is already there is not ours, and stays as it is.")
    if public:
        say("GitHub Pages sites are public, even when the repository is private.")
        say("Whatever is published stays in the branch's history after it is taken down.")
