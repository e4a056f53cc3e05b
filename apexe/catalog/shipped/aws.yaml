summary: Work with Amazon Web Services.
needs: write value=~/.aws
traits: open_world
syntax: inherits
language: cloud
does: net unknown unless endpoint_url
plain: --region NAME, --output FORMAT, --query EXPRESSION, --no-cli-pager, --no-paginate, --color WHEN, --debug, --max-items N,
  --filters LIST, --instance-ids LIST, --name NAME, --bucket NAME, --key NAME, --stack-name NAME, --function-name NAME,
  --cluster NAME, --role-name NAME, --user-name NAME, --table-name NAME, --log-group-name NAME, --secret-id NAME
flags:
  --profile NAME: target
  --endpoint-url URL: net
operands:
  "[WORD...]":
subcommands:
  s3:
    shared:
      - &options --recursive, --exclude GLOB, --include GLOB, --dryrun, --quiet, --acl NAME, --only-show-errors
      - &copies
        plain: *options
        flags: {--delete: escalates}
        operands: {SOURCE: copy remote tree, DESTINATION: destination remote stream}
    subcommands:
      ls: {traits: readonly, plain: "--recursive, --human-readable, --summarize", operands: {"[BUCKET]": }}
      cp: *copies
      sync: *copies
      mv: {traits: destructive, plain: *options, operands: {SOURCE: move remote, DESTINATION: destination remote}}
      mb: {operands: {BUCKET: }}
      rm: &removes {traits: destructive, plain: [*options, --force], operands: {BUCKET: }}
      rb: *removes
