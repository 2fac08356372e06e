name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    name: Python ${{ matrix.python }}, Postgres ${{ matrix.postgres }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", postgres: 15 }
          - { python: "3.12", postgres: 16 }
          - { python: "3.13", postgres: 17 }
          - { python: "3.13", postgres: 18 }
    steps:
      - uses: actions/checkout@v4
        with:
          # The compatibility tests run earlier releases from the history.
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install Postgres
        # The tests start servers of their own, from the first `initdb` on PATH.
        env:
          VERSION: ${{ matrix.postgres }}
        run: |
          sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y
          sudo apt-get install -y --no-install-recommends "postgresql-$VERSION"
          echo "/usr/lib/postgresql/$VERSION/bin" >> "$GITHUB_PATH"
      - run: .ci/run

  citus:
    name: On Citus
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      # The runner has no Citus, so the cluster comes from testcontainers. This fails if that image cannot be had.
      - run: docker pull citusdata/citus:13.2.0
      - run: ./run test --citus
