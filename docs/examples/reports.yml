# Copy to .github/workflows/ in the repository that holds your settings files, in settings/.
# Once: under Settings > Pages choose "GitHub Actions", and set the repository variable
# IMBALANCE_REPORT to the git address of imbalance-report.
# The site is public, even if the repository is private.
name: Reports

on:
  schedule:
    - cron: "0 5 1 * *"
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  deploy:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install "git+$SOURCE"
        env:
          SOURCE: ${{ vars.IMBALANCE_REPORT }}
      # If the tables are not in the repository, fetch them here.
      - run: imbalance-report build settings/*.toml
      - run: imbalance-report publish settings/reports/* --to public
      - uses: actions/configure-pages@v6
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public
      - id: deploy
        uses: actions/deploy-pages@v5
