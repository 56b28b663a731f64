name: ontoatlas check
description: Report the findings and the changes that a pull request brings to an ontology.
inputs:
  path:
    description: The ontology's file or directory. An ODK repository needs no value.
    default: .
  since:
    description: >-
      The git revision to compare with. By default, the base of a pull request; on other events,
      none, so that every finding is reported.
    default: ""
  fail-on:
    description: The minimum severity that fails the job (error, warning or suggestion).
    default: warning
  patterns:
    description: A directory of DOSDP files to check against.
    default: ""
  waivers:
    description: The waivers file. By default, NAME.waivers.txt beside the ontology.
    default: ""
outputs:
  markdown:
    description: The path of the Markdown report, which is also the job summary.
    value: ${{ steps.check.outputs.markdown }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.check.outputs.sarif }}
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.14"
        update-environment: false
    - name: Install ontoatlas
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/ontoatlas"
        "$RUNNER_TEMP/ontoatlas/bin/pip" install --quiet \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
    - id: check
      name: Check the ontology
      shell: bash
      env:
        ONTOLOGY: ${{ inputs.path }}
        SINCE: ${{ inputs.since }}
        FAIL_ON: ${{ inputs.fail-on }}
        PATTERNS: ${{ inputs.patterns }}
        WAIVERS: ${{ inputs.waivers }}
        BASE_SHA: ${{ github.event.pull_request.base.sha }}
      run: |
        ontoatlas="$RUNNER_TEMP/ontoatlas/bin/ontoatlas"
        reports=$(mktemp -d "$RUNNER_TEMP/ontoatlas-report.XXXXXX")
        if [[ -z $SINCE && -n $BASE_SHA ]]; then
          SINCE=$BASE_SHA
          # GitHub's test merge can have a newer base than the event names.
          if [[ $GITHUB_REF == refs/pull/*/merge && $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
            SINCE=$(git cat-file commit HEAD | awk '$1 == "parent" && !n++ { print $2 }')
          fi
          if ! git cat-file -e "$SINCE^{commit}" 2>/dev/null; then
            git fetch --quiet --no-tags --depth=1 origin "$SINCE"
          fi
        fi
        status=0
        "$ontoatlas" check --fail-on="$FAIL_ON" ${SINCE:+"--since=$SINCE"} \
          ${PATTERNS:+"--patterns=$PATTERNS"} ${WAIVERS:+"--waivers=$WAIVERS"} \
          --report="$reports/check.sarif" --format=markdown --limit=50 \
          -- "$ONTOLOGY" >"$reports/report.md" || status=$?
        if ((status > 1)); then
          exit "$status"
        fi
        if [[ -n $SINCE ]]; then
          echo >>"$reports/report.md"
          "$ontoatlas" diff --format=markdown --limit=100 -- "$SINCE" "$ONTOLOGY" \
            >>"$reports/report.md" || echo "::warning::The versions could not be compared."
        fi
        cat "$reports/report.md" >>"$GITHUB_STEP_SUMMARY"
        printf 'markdown=%s\nsarif=%s\n' "$reports/report.md" "$reports/check.sarif" >>"$GITHUB_OUTPUT"
        exit "$status"
