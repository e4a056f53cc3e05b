# The modules that `serve` offers when there are no bindings. Each has only the arguments that
# everyday work needs, in spellings that GNU and BSD share. What a call does comes from the catalog.
spec_version: "1.0"
bindings:
  - module_id: cli.ls
    target: exec://ls
    description: List what is in folders.
    tags: [cli, ls]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      x-apexe-end-of-options: true
      properties:
        path: {type: array, items: {type: string}, x-apexe-path: true, x-apexe-positional: 0, description: "Folders or files; the workspace if left out."}
        all: {type: boolean, x-apexe-flag: -a, description: Include hidden entries.}
        long: {type: boolean, x-apexe-flag: -l, description: "Show mode, owner, size and time."}
        recursive: {type: boolean, x-apexe-flag: -R, description: Go into subfolders.}

  - module_id: cli.cat
    target: exec://cat
    description: Print whole files.
    tags: [cli, cat]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      required: [file]
      x-apexe-end-of-options: true
      properties:
        file: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 0, description: Files to print.}
        number: {type: boolean, x-apexe-flag: -n, description: Number the lines.}

  - module_id: cli.head
    target: exec://head
    description: Print the first lines of files.
    tags: [cli, head]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      required: [file]
      x-apexe-end-of-options: true
      properties:
        file: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 0, description: Files to read.}
        lines: {type: integer, minimum: 0, x-apexe-flag: -n, description: How many lines (10).}

  - module_id: cli.tail
    target: exec://tail
    description: Print the last lines of files.
    tags: [cli, tail]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      required: [file]
      x-apexe-end-of-options: true
      properties:
        file: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 0, description: Files to read.}
        lines: {type: integer, minimum: 0, x-apexe-flag: -n, description: How many lines (10).}

  - module_id: cli.wc
    target: exec://wc
    description: Count the lines, words and bytes of files.
    tags: [cli, wc]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      required: [file]
      x-apexe-end-of-options: true
      properties:
        file: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 0, description: Files to count.}
        lines: {type: boolean, x-apexe-flag: -l, description: Count lines only.}

  - module_id: cli.grep
    target: exec://grep
    description: Print the lines of files that match a regular expression.
    tags: [cli, grep]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      required: [pattern, file]
      x-apexe-end-of-options: true
      properties:
        pattern: {type: string, x-apexe-positional: 0, description: What to look for.}
        file: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 1, description: "Files, or folders with `recursive`."}
        recursive: {type: boolean, x-apexe-flag: -r, description: Search folders.}
        ignore_case: {type: boolean, x-apexe-flag: -i, description: Ignore letter case.}
        line_number: {type: boolean, x-apexe-flag: -n, description: Show line numbers.}
        files_with_matches: {type: boolean, x-apexe-flag: -l, description: Print only the files' names.}
        extended_regexp: {type: boolean, x-apexe-flag: -E, description: Use extended syntax.}
        fixed_strings: {type: boolean, x-apexe-flag: -F, description: Take the pattern literally.}
        context: {type: integer, minimum: 0, x-apexe-flag: -C, description: Lines to show around a match.}
        include: {type: array, items: {type: string}, x-apexe-flag: --include, description: Search only files named like these globs.}
        exclude: {type: array, items: {type: string}, x-apexe-flag: --exclude, description: Skip files named like these globs.}
        exclude_dir: {type: array, items: {type: string}, x-apexe-flag: --exclude-dir, description: Skip folders named like these globs.}

  - module_id: cli.find
    target: exec://find
    description: List the paths under folders.
    tags: [cli, find]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      required: [path]
      properties:
        path: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 0, x-apexe-operand-position: before-flags, description: Folders to start from.}
        maxdepth: {type: integer, minimum: 0, x-apexe-flag: -maxdepth, description: How many levels to go down.}
        type: {type: string, enum: [f, d, l], x-apexe-flag: -type, description: "Only files, folders or links."}
        name: {type: string, x-apexe-flag: -name, description: Only names like this glob.}
        iname: {type: string, x-apexe-flag: -iname, description: "The same, ignoring letter case."}

  - module_id: cli.diff
    target: exec://diff
    description: Show how two files differ. Exit status 1 means that they do.
    tags: [cli, diff]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      required: [from, to]
      x-apexe-end-of-options: true
      properties:
        from: {type: string, x-apexe-path: true, x-apexe-positional: 0, description: The old file.}
        to: {type: string, x-apexe-path: true, x-apexe-positional: 1, description: The new file.}
        unified: {type: boolean, x-apexe-flag: -u, description: Use the unified format.}
        recursive: {type: boolean, x-apexe-flag: -r, description: Compare folders.}

  - module_id: cli.sort
    target: exec://sort
    description: Print the lines of files in order.
    tags: [cli, sort]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      required: [file]
      x-apexe-end-of-options: true
      properties:
        file: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 0, description: Files to sort.}
        numeric_sort: {type: boolean, x-apexe-flag: -n, description: Compare as numbers.}
        reverse: {type: boolean, x-apexe-flag: -r, description: Largest first.}
        unique: {type: boolean, x-apexe-flag: -u, description: Drop repeated lines.}

  - module_id: cli.stat
    target: exec://stat
    description: Show the size, mode and times of files.
    tags: [cli, stat]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      required: [file]
      x-apexe-end-of-options: true
      properties:
        file: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 0, description: Files or folders.}

  - module_id: cli.du
    target: exec://du
    description: Show how much disk space folders take.
    tags: [cli, du]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      x-apexe-end-of-options: true
      properties:
        path: {type: array, items: {type: string}, x-apexe-path: true, x-apexe-positional: 0, description: "Folders; the workspace if left out."}
        summarize: {type: boolean, x-apexe-flag: -s, description: One total for each.}
        human_readable: {type: boolean, x-apexe-flag: -h, description: "Use K, M and G."}

  - module_id: cli.pwd
    target: exec://pwd
    description: Print the workspace's path.
    tags: [cli, pwd]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      properties: {}

  - module_id: cli.echo
    target: exec://echo
    description: Print text.
    tags: [cli, echo]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      properties:
        text: {type: array, items: {type: string}, x-apexe-positional: 0, description: Words to print.}

  - module_id: cli.mkdir
    target: exec://mkdir
    description: Make folders.
    tags: [cli, mkdir]
    input_schema:
      additionalProperties: false
      required: [directory]
      x-apexe-end-of-options: true
      properties:
        directory: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 0, description: Folders to make.}
        parents: {type: boolean, x-apexe-flag: -p, description: "Make missing parents, and accept a folder that exists."}

  - module_id: cli.touch
    target: exec://touch
    description: Make empty files, or update their times.
    tags: [cli, touch]
    annotations: {idempotent: true}
    input_schema:
      additionalProperties: false
      required: [file]
      x-apexe-end-of-options: true
      properties:
        file: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 0, description: Files to touch.}

  - module_id: cli.cp
    target: exec://cp
    description: Copy files or folders. It overwrites.
    tags: [cli, cp]
    annotations: {destructive: true}
    input_schema:
      additionalProperties: false
      required: [source, destination]
      x-apexe-end-of-options: true
      properties:
        source: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 0, description: What to copy.}
        destination: {type: string, x-apexe-path: true, x-apexe-positional: 1, description: "The new name, or a folder to copy into."}
        recursive: {type: boolean, x-apexe-flag: -R, description: Copy folders.}

  - module_id: cli.mv
    target: exec://mv
    description: Move or rename files or folders. It overwrites.
    tags: [cli, mv]
    annotations: {destructive: true}
    input_schema:
      additionalProperties: false
      required: [source, destination]
      x-apexe-end-of-options: true
      properties:
        source: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 0, description: What to move.}
        destination: {type: string, x-apexe-path: true, x-apexe-positional: 1, description: "The new name, or a folder to move into."}

  - module_id: cli.rm
    target: exec://rm
    description: Delete files or folders.
    tags: [cli, rm]
    annotations: {destructive: true, requires_approval: true}
    input_schema:
      additionalProperties: false
      required: [file]
      x-apexe-end-of-options: true
      properties:
        file: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 0, description: What to delete.}
        recursive: {type: boolean, x-apexe-flag: -r, description: Delete folders and all that they hold.}
        force: {type: boolean, x-apexe-flag: -f, description: Accept that a file is missing.}

  - module_id: cli.git.status
    target: exec://git status
    description: Show what has changed in the repository.
    tags: [cli, git]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      properties:
        short: {type: boolean, x-apexe-flag: --short, description: One line for each file.}
        branch: {type: boolean, x-apexe-flag: --branch, description: "Show the branch with `short`."}

  - module_id: cli.git.diff
    target: exec://git diff
    description: Show changes as a patch.
    tags: [cli, git]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      properties:
        commit: {type: array, items: {type: string}, x-apexe-positional: 0, description: One or two commits to compare.}
        path: {type: array, items: {type: string}, x-apexe-path: true, x-apexe-positional: 1, x-apexe-operand-position: after-separator, description: Only these paths.}
        staged: {type: boolean, x-apexe-flag: --staged, description: Show what is staged.}
        stat: {type: boolean, x-apexe-flag: --stat, description: Only count changed lines.}

  - module_id: cli.git.log
    target: exec://git log
    description: List commits, newest first.
    tags: [cli, git]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      properties:
        revision: {type: string, x-apexe-positional: 0, description: "A branch, commit or range."}
        path: {type: array, items: {type: string}, x-apexe-path: true, x-apexe-positional: 1, x-apexe-operand-position: after-separator, description: Only commits that touch these paths.}
        max_count: {type: integer, minimum: 0, x-apexe-flag: --max-count, description: How many commits.}
        oneline: {type: boolean, x-apexe-flag: --oneline, description: One line for each.}
        stat: {type: boolean, x-apexe-flag: --stat, description: List the changed files.}

  - module_id: cli.git.show
    target: exec://git show
    description: Show a commit and its patch.
    tags: [cli, git]
    annotations: {readonly: true, idempotent: true}
    input_schema:
      additionalProperties: false
      properties:
        object: {type: string, x-apexe-positional: 0, description: "A commit (HEAD), or COMMIT:PATH for a file."}
        stat: {type: boolean, x-apexe-flag: --stat, description: Only count changed lines.}

  - module_id: cli.git.add
    target: exec://git add
    description: Stage changes for the next commit.
    tags: [cli, git]
    annotations: {idempotent: true}
    input_schema:
      additionalProperties: false
      required: [path]
      properties:
        path: {type: array, items: {type: string}, minItems: 1, x-apexe-path: true, x-apexe-positional: 0, x-apexe-operand-position: after-separator, description: Files or folders to stage.}

  - module_id: cli.git.commit
    target: exec://git commit
    description: Commit what is staged.
    tags: [cli, git]
    input_schema:
      additionalProperties: false
      required: [message]
      properties:
        message: {type: array, items: {type: string}, x-apexe-flag: --message, description: "The message, as paragraphs of one line each."}
        all: {type: boolean, x-apexe-flag: --all, description: First stage every changed file that git tracks.}
