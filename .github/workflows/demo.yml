name: Demo

on:
  push:
    branches: [main]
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
      - run: python -m pip install .
      - run: for lang in en it tr; do imbalance-report demo --lang "$lang" --out "reports/demo-$lang"; done
      - run: imbalance-report publish reports/* --yes --replace
      # A push with the workflow's own token may not start a Pages build.
      - run: gh api -X POST "repos/$GITHUB_REPOSITORY/pages/builds" || echo "::warning::Turn on Pages for the gh-pages branch."
        env:
          GH_TOKEN: ${{ github.token }}
