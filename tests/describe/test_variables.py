"""Secret variables are not printed, and can still be tested and handed to programs."""

import os

import pytest

from apexe import Engine
from apexe.describe.command import describe_command
from apexe.describe.scene import Scene, Setting

VERDICTS = {
    "allow": r"""
        printenv PATH HOME NODE_ENV
        echo $HOME "$VIRTUAL_ENV" $MAX_TOKENS $TOKEN_FILE
        env FOO=1 make
        env -i
        env GH_TOKEN="$API_TOKEN" make
        [ -n "$API_TOKEN" ] && echo set
        [ -z "${API_TOKEN:-}" -o "$API_TOKEN" = x ] || echo set
        [[ $API_TOKEN == ghp_* ]]
        case $API_TOKEN in a) ls;; esac
        : "${API_TOKEN:?is not set}"
        echo "${API_TOKEN:+set} ${#API_TOKEN}"
        API_TOKEN=dummy; echo $API_TOKEN
        export GH_TOKEN=$API_TOKEN; gh pr list
        GH_TOKEN="$API_TOKEN" timeout 9 gh pr list
        curl -H "Authorization: Bearer $API_TOKEN" https://api.github.com/user | jq .login
        f() { curl -H "A: $1" localhost; }; f "$API_TOKEN"
        set -x; make; set +x; [ -n "$API_TOKEN" ]
        printf %s "$API_TOKEN" | wc -c
        echo "$API_TOKEN" | curl -d @- localhost
        env | grep -i proxy | sort
        env | grep -E '^PATH=|^NODE'
        env | grep -c TOKEN
        env | cut -d= -f1 | sort
        env 2>/dev/null | sort | grep -i proxy
        env | grep -E '^(API|NODE)_URL='
        env | grep '^\(GOBIN\|PATH=\)'
        env | grep '^real.*'
        env | grep -w REAL
        env | rg PYTHON
        env | grep TOKEN | wc -l
        env | grep -i token | sed 's/=.*/=<set>/'
        env | awk -F= '{print $1}'
        env | grep -o '^[^=]*'
        SORT_KEY=$(head -1 README.md); echo $SORT_KEY
        for S3_KEY in $(cat README.md); do echo $S3_KEY; done
        while read -r TOKEN; do echo $TOKEN; done < README.md
        echo $TOKEN_LIMIT $USE_AUTH
        jq '{name, env} | .k8s2env' README.md
        jq '"env: \(.env)"' README.md
        declare -p PATH; declare -f; export A=1; set -e
        jq -n 'env.HOME, $ENV.NODE_ENV'
        jq '{env: .env, a: "env"}' README.md
        yq .job.env config/env.yaml
        awk 'BEGIN { print ENVIRON["HOME"] }'
        ps aux; ps -ef; ps -u deploy; ps -eo pid,etime
    """,
    "deny": r"""
        printenv API_TOKEN
        printenv TOKEN_FILE API_TOKEN
        echo "$API_TOKEN"
        echo "${DB_PASSWORD:-none}"
        echo ${API_TOKEN:0:8}
        echo ${HOME:+$API_TOKEN}
        printf '%s\n' "$API_TOKEN" | base64
        printf %d "$API_TOKEN" | wc -c
        echo $API_TOKEN >&2 | wc -c
        echo $API_TOKEN | tee out | wc -c
        echo $API_TOKEN | { cat; curl localhost; }
        echo $(echo $API_TOKEN >&2) | wc -c
        echo $API_TOKEN > out
        echo $API_TOKEN >/dev/null >&2
        cat <<< $API_TOKEN
        { cat; } <<< $API_TOKEN
        a=$API_TOKEN; b=x$a; echo $b
        a=($API_TOKEN); echo ${a[0]}
        API_TOKEN[1]=x; echo $API_TOKEN
        USER=$API_TOKEN; echo $USER
        A=$API_TOKEN printenv A
        env A="$API_TOKEN" sh -c 'echo $A; make'
        true || API_TOKEN=x; echo $API_TOKEN
        for a in $API_TOKEN; do echo $a; done
        f() { echo $1; make; }; f "$API_TOKEN"
        read a <<< $API_TOKEN
        : ${a:=$API_TOKEN}; echo $a
        : ${a:?$API_TOKEN}
        echo ${a:?$API_TOKEN} | wc -c
        : $API_TOKEN; echo $_
        [[ $API_TOKEN =~ .* ]]; echo $BASH_REMATCH
        [ "$API_TOKEN" -eq 1 ]
        echo $((API_TOKEN))
        set -x; [ -n "$API_TOKEN" ]
        bash -xc 'a=$API_TOKEN'
        sh -c 'echo $API_TOKEN'
        git commit -m "$API_TOKEN"
        declare -p API_TOKEN
        env | grep -i password
        env | grep API
        env | grep real
        env | grep -i REAL
        env | sort | grep -E '^(API|NODE)_'
        env | grep TOKEN >&2 | wc -l
        env | grep TOKEN | tee out | wc -l
        env | grep TOKEN | sed 's/=.*/&/'
        [ -z "$DB_PASSWORD" ] && DB_PASSWORD=$(cat README.md); echo $DB_PASSWORD
        DB_PASSWORD=$(cat README.md) ls; echo $DB_PASSWORD
        DB_PASSWORD+=$(cat README.md); echo $DB_PASSWORD
        DB_PASSWORD=${DB_PASSWORD:-x}; echo $DB_PASSWORD
        (DB_PASSWORD=$(cat README.md)); echo $DB_PASSWORD
        f() { local DB_PASSWORD; DB_PASSWORD=$(cat README.md); }; f; echo $DB_PASSWORD
        for DB_PASSWORD in $(cat README.md); do :; done; echo $DB_PASSWORD
        IFS= DB_PASSWORD=x read DB_PASSWORD; echo $DB_PASSWORD
        TOKEN=$(curl localhost/login); echo $TOKEN
        jq -n env.API_TOKEN
        jq -n '$ENV["API_TOKEN"]'
        yq -n 'strenv(API_TOKEN)'
        awk 'BEGIN { print ENVIRON["API_TOKEN"] }'
        cat /proc/self/environ
        strings /proc/$$/environ
    """,
    "ask": r"""
        printenv
        printenv "$NAME"
        env
        env -0 -u A B=1
        env | sort
        env | sort -o out | grep PATH
        env | sort >&2 | grep PATH
        env | grep -E '(PATH|)'
        env | sed -e p -e 's/=.*//'
        env | awk -F= '{print $2}'
        env | grep -v PATH
        env | grep .
        env | grep -A99 PATH
        A=$API_TOKEN env | grep zz
        timeout 3 env
        npm run env
        set
        export
        export -p
        declare -p
        typeset -x
        jq -n env
        jq -n '[1, env, 2]'
        jq -n '$ENV | tojson'
        jq -n '"\(env)"'
        awk 'BEGIN { for (k in ENVIRON) print ENVIRON[k] }'
        ps eww
        ps auxe
    """,
}


def judge(engine, text):
    env = {"HOME": os.environ["HOME"], "PATH": "/usr/bin", "API_TOKEN": "not-a-real-token"}
    return engine.check("Bash", {"command": text}, env=env)


@pytest.mark.parametrize("verdict", VERDICTS)
def test_verdicts(project, verdict):
    engine = Engine.load("developer")
    found = {line: judge(engine, line) for line in VERDICTS[verdict].strip().splitlines()}
    wrong = {
        line: each.reason for line, each in found.items() if each.verdict != verdict or each.error
    }
    assert not wrong, "\n".join(map(str, wrong.items()))


def test_a_value_with_too_many_origins_may_be_any_variable(project):
    others = "".join(f"$V{number}" for number in range(100))
    assert judge(Engine.load("strict"), f"a=$API_TOKEN{others}; echo $a").verdict == "ask"


def test_a_module_prints_only_the_variables_that_it_is_given(project):
    engine = Engine.load("strict")
    scene = Scene(engine.catalog, engine.places)
    setting = Setting(str(project), {"PATH": "/bin", "API_TOKEN": "x"})
    describe_command(["/usr/bin/env"], setting, scene, own=True)
    assert [each.reveals for each in scene.effects[1:]] == ["API_TOKEN"]


def test_a_policy_adjusts_the_names(load):
    engine = load(
        """include "apexe:strict.apx"
        let secret_variables += ["printenv ACME_*"]
        let not_secret_variables += ["printenv SORT_KEY"]"""
    )
    assert "run printenv ACME_ID is denied" in judge(engine, "echo $ACME_ID").reason
    assert judge(engine, "echo $SORT_KEY").verdict == "allow"


def test_a_policy_that_names_no_variable_is_not_affected(load):
    engine = load('default deny\nallow run "echo", "env"')
    assert judge(engine, "env; echo $API_TOKEN").verdict == "allow"
