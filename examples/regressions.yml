# A GitHub Actions workflow that sweeps a pull request and its base. It fails on a regression, and on
# a failed check of the new sweep. It suits a repository that builds strsaga; in one that holds only
# configs, install a release once in place of the two builds.
name: regressions
on: pull_request
permissions:
  contents: read
jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: old
      - uses: actions/checkout@v7
        with:
          path: new
      - name: Sweep the base, whose checks may fail
        run: |
          cargo install --locked --force --path old
          strsaga sweep old/configs/sweep.toml --out results/old --no-plots || [ $? -eq 1 ]
      - name: Sweep the change
        run: |
          cargo install --locked --force --path new
          strsaga sweep new/configs/sweep.toml --out results/new
      - run: strsaga compare results/old results/new
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results
