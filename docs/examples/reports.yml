# Copy to .github/workflows/ in the repository that holds your settings files, in settings/.
# Set the repository variable IMBALANCE_REPORT to an https address from which anyone can clone
# imbalance-report, ending in @ and a tag or commit. The package is not on a package index.
# After the first run, choose "Deploy from a branch" and gh-pages under Settings > Pages.
# The site is public, even if the repository is private.
name: Reports

on:
  schedule:
    - cron: "0 5 1 * *"
  workflow_dispatch:

permissions:
  contents: write
  pages: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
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
      # The next run finds each report's earlier editions and follow-ups in these two files.
      - run: |
          git add --force settings/reports/*/results.json settings/reports/*/.imbalance-report/written.json
          git -c user.name=github-actions -c user.email=github-actions@users.noreply.github.com commit -m "Refresh the reports" || echo "Nothing changed."
          git push
      - run: imbalance-report publish settings/reports/* --yes
      # A push with the workflow's own token may not start a Pages build.
      - run: gh api -X POST "repos/$GITHUB_REPOSITORY/pages/builds" || echo "::warning::Turn on Pages for the gh-pages branch."
        env:
          GH_TOKEN: ${{ github.token }}
