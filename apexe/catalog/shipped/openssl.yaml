summary: Work with keys, certificates and digests.
syntax: unbundled exact
shared:
  - &plain -noout, -text, -subject, -issuer, -dates, -enddate, -startdate, -fingerprint, -serial, -modulus,
    -pubkey, -pubout, -pubin, -check, -inform FORMAT, -outform FORMAT, -sha256, -sha1, -sha512, -md5, -hex,
    -base64, -binary, -r, -d, -e, -a, -A, -x509, -new, -nodes, -days N, -subj TEXT, -newkey TYPE, -ext LIST
  - &files {-in FILE: read, -out FILE: write, -key FILE: read, -keyout FILE: write}
subcommands:
  version: {traits: readonly idempotent, plain: -a}
  rand: {traits: readonly, plain: *plain, flags: *files, operands: {COUNT: }}
  x509: &tool {traits: readonly, plain: *plain, flags: *files}
  rsa: *tool
  pkey: *tool
  base64: *tool
  enc: *tool
  req: {plain: *plain, flags: *files, does: write value=privkey.pem unless keyout key in}
  genrsa: {plain: *plain, flags: *files, operands: {"[BITS]": }}
  dgst sha256 sha1 md5: {traits: readonly, plain: *plain, flags: *files, operands: {"[FILE...]": read}}
  s_client: {plain: "-servername NAME, -showcerts, -quiet, -brief", flags: {-connect HOST: net}}
