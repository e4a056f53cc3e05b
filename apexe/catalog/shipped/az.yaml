summary: Work with Microsoft Azure.
needs: write value=~/.azure
traits: open_world
language: cloud
does: net unknown
plain: -g --resource-group NAME, -n --name NAME, -l --location NAME, -o --output FORMAT, --query EXPRESSION, -y --yes, --no-wait, --ids LIST
flags:
  --subscription NAME: target
  -f --file FILE: read
operands:
  "[WORD...]":
