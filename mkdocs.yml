# The base of every report's configuration. No plugin, hook or theme override belongs here:
# they would tie reports to one builder.
site_name: imbalance-report
docs_dir: site_src
site_dir: site
use_directory_urls: false # so that the site works from a folder
plugins: []
exclude_docs: |
  *.map
  /assets/javascripts/lunr/
  /assets/javascripts/workers/
  /assets/images/
theme:
  name: material
  font: false # Google Fonts would be an outside request
  logo: assets/mark.svg
  favicon: assets/mark.svg
  features:
    - navigation.footer
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-night
        name: Switch to dark
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-sunny
        name: Switch to light
markdown_extensions:
  - attr_list
  - md_in_html
  - tables
extra:
  generator: false
extra_css:
  - assets/report.css
  - assets/theme.css
extra_javascript:
  - assets/explorer.js
