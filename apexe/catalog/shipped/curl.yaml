summary: Transfer data from or to a URL.
traits: open_world
language: web.curl
does: is readonly unless request data data_ascii data_binary data_raw data_urlencode json form form_string upload_file quote
plain: >-
  -s --[no-]silent, -S --show-error, -f --[no-]fail, --fail-with-body, --fail-early, -L --location,
  -i --include --show-headers, -v --verbose, -k --insecure, -g --globoff, -G --get, -4 --ipv4,
  -6 --ipv6, -N --no-buffer, -# --progress-bar, --no-progress-meter, --compressed, -q --disable,
  -A --user-agent TEXT, -e --referer URL, -u --user USER, -m --max-time SECONDS, -r --range RANGE,
  --connect-timeout SECONDS, --retry N, --retry-delay SECONDS, --retry-max-time SECONDS,
  --retry-all-errors, --retry-connrefused, --max-redirs N, --max-filesize SIZE, --limit-rate RATE,
  -C --continue-at OFFSET, -R --remote-time, --create-dirs, -0 --http1.0, --http1.1, --http2,
  --http2-prior-knowledge, --http3, -1 --tlsv1, --tlsv1.0, --tlsv1.1, --tlsv1.2, --tlsv1.3,
  --tls-max VERSION, --ssl, --ssl-reqd, --ciphers LIST, --proto LIST, --proto-redir LIST, --basic,
  --digest, --ntlm, --negotiate, --anyauth, --oauth2-bearer TOKEN, --aws-sigv4 PROVIDER, --raw,
  --path-as-is, --no-keepalive, --keepalive-time SECONDS, --tcp-nodelay, --noproxy HOSTS,
  -Z --parallel, --parallel-max N, -: --next, -y --speed-time SECONDS, -Y --speed-limit RATE,
  -l --list-only, -a --append, -B --use-ascii, -j --junk-session-cookies, --post301, --post302,
  --post303, --remove-on-error, --no-clobber, --cert-type TYPE, --key-type TYPE, --pass PHRASE,
  -U --proxy-user USER, -p --proxytunnel, --trace-time, --location-trusted, -z --time-cond TIME,
  -O --remote-name, --request-target TARGET, --interface NAME, --rate RATE, -h --help
flags:
  --url URL: net method=GET; named more_urls
  -X --request METHOD: method
  -I --head: method value=HEAD unless request
  -H --header HEADER: read after=@; repeats
  --proxy-header HEADER: read after=@
  -d --data DATA: &data read after=@; method value=POST unless request get
  --data-ascii DATA: *data
  --data-binary DATA: *data
  --json DATA: *data
  --data-raw DATA: method value=POST unless request get
  --form-string FIELD: method value=POST unless request
  --data-urlencode DATA: read skip=*=*@* past=@; read match=*@*=* past=@; method value=POST unless request get
  --url-query DATA: read past=@
  --variable DATA: read past=@
  -F --form FIELD: method value=POST unless request
  -T --upload-file FILE: method value=PUT unless request
  -o --output FILE: write stream under=output_dir
  --output-dir FOLDER: path
  --remote-name-all: implies remote_name
  -J --remote-header-name: write anything value=. under=output_dir
  -D --dump-header FILE: write stream
  -c --cookie-jar FILE: write stream
  -b --cookie COOKIES: read skip=*=*
  -w --write-out FORMAT: read after=@; write unknown match=*%output{*|@*
  --trace FILE: write stream
  --trace-ascii FILE: write stream
  --stderr FILE: write stream
  --libcurl FILE: write stream
  --etag-save FILE: write stream
  --etag-compare FILE: read
  --hsts FILE: edit
  --alt-svc FILE: edit; net unknown
  -K --config FILE: read; code; net unknown
  -n --netrc: read value=~/.netrc
  --netrc-optional: read value=~/.netrc
  --netrc-file FILE: read
  --cacert FILE: read
  --capath FOLDER: list
  -E --cert FILE: read upto=':'
  --key FILE: read
  -x --proxy URL: net
  --preproxy URL: net
  --socks4 HOST: net
  --socks5 HOST: net
  --socks5-hostname HOST: net
  --doh-url URL: net
  --dns-servers HOSTS: net split=,
  --resolve MAPPING: net past=':' unknown
  --connect-to MAPPING: net unknown
  --unix-socket SOCKET: edit
  -Q --quote COMMAND: code
  -V --version: about
operands:
  "[URL...]": net method=GET
