"""Every translatable message. Run this file to bring the catalogues up to date, or to start one:

python tests/messages.py [LANGUAGE...]
"""

import sys

from babel.messages import Catalog, extract, pofile

from imbalance_report.resources import LOCALES, ROOT, languages

SOURCES = [("generator/**.py", "python"), ("templates/**.j2", "jinja2.ext:babel_extract")]


def extracted():
    catalogue = Catalog()
    options = {"templates/**.j2": {"silent": "false"}}
    for _file, _line, message, *_ in extract.extract_from_dir(ROOT, SOURCES, options):
        catalogue.add(message)
    return catalogue


def stored(language):
    with (LOCALES / f"{language}.po").open("rb") as file:
        return pofile.read_po(file)


def update(language):
    path = LOCALES / f"{language}.po"
    catalogue = stored(language) if path.exists() else Catalog(language, fuzzy=False)
    catalogue.update(extracted(), no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=100, ignore_obsolete=True)


if __name__ == "__main__":
    for each in sys.argv[1:] or languages()[1:]:
        update(each)
