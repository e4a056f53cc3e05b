summary: Download files.
traits: open_world
language: web.wget
does: is readonly unless post_data post_file method
plain: -q --quiet, -v --verbose, -nv --no-verbose, -c --continue, -N --timestamping, -nc --no-clobber,
  -S --server-response, --spider, -t --tries N, -T --timeout SECONDS, -w --wait SECONDS, --limit-rate RATE,
  -U --user-agent TEXT, --header HEADER, --no-check-certificate, --user USER, --password TEXT, --referer URL,
  --http-user USER, --http-password TEXT, -4 --inet4-only, -6 --inet6-only, --progress STYLE, --show-progress,
  -r --recursive, -m --mirror, -l --level N, -np --no-parent, -nd --no-directories, -nH --no-host-directories,
  -x --force-directories, -p --page-requisites, -k --convert-links, -A --accept LIST, -R --reject LIST,
  --content-disposition, --trust-server-names, --max-redirect N, --retry-connrefused, --no-cache,
  -P --directory-prefix FOLDER, --cut-dirs N, --https-only, --no-proxy
flags:
  -O --output-document FILE: write stream
  -o --output-file FILE: write stream
  -a --append-output FILE: write stream
  -i --input-file FILE: read; net unknown
  -H --span-hosts: net unknown
  --post-data DATA: method value=POST unless method
  --post-file FILE: read; method value=POST unless method
  --body-data DATA: repeats
  --body-file FILE: read
  --method METHOD: method
  --load-cookies FILE: read
  --save-cookies FILE: write
  --ca-certificate FILE: read
  --certificate FILE: read
  --private-key FILE: read
  -e --execute COMMAND: code
  --config FILE: read; code
  --use-askpass PROGRAM: run
  -V --version: about
operands:
  "[URL...]": net method=GET
