summary: Work with Google Cloud.
needs: write value=~/.config/gcloud
traits: open_world
syntax: exact
language: cloud
does: net unknown
plain: --region NAME, --zone NAME, --format FORMAT, --filter EXPRESSION, --limit N, -q --quiet, --account NAME, --verbosity LEVEL
flags:
  --project NAME: target
  --key-file FILE: read
  --flags-file FILE: read; code
  --source FOLDER: read tree remote
operands:
  "[WORD...]":
