"""The user's wording and logo, stored with the results so that they alone can rebuild the site."""

from base64 import b64encode

from ..results import Logo, Results
from ..settings import Style, Wording


def restyle(results: Results, style: Style) -> Results:
    wording = Wording.parse(style.model_dump(include=set(Wording.model_fields)))
    data = results.data
    wording.check_column_names([data.target, *data.columns_read])
    logo = results.logo
    if style.logo:
        picture = b64encode(style.logo.read_bytes()).decode()
        logo = Logo.model_validate({"suffix": style.logo.suffix.lower(), "base64": picture})
    return results.model_copy(update={"wording": wording, "logo": logo})
