# What the built-in tools of each host do. docs/tools.md is generated from this file.
#
# A key is one or more names, matched exactly. A value is clauses separated by `;`:
#   ACTION ARGUMENT [OPTION=ARGUMENT ...] [if ARGUMENT=VALUE|VALUE]
# `a|b` is whichever of the arguments are given, and a final `?` makes it optional.
# `none` is bookkeeping, and `gated` a tool that needs an `allow tool` as well.

claude:
  Bash: shell command
  Monitor: shell command?; net ws?; needs command|ws
  PowerShell: code command
  Read NotebookRead: read file_path|notebook_path
  Write: write file_path
  Edit MultiEdit: edit file_path
  NotebookEdit: edit notebook_path
  Grep: search path? glob=glob
  Glob: glob pattern in=path
  LS: list path?
  LSP: read filePath|file_path?
  WebFetch: net url
  WebSearch: use search
  Agent Task: use subagent
  Workflow: use subagent; read scriptPath?; gated
  EnterWorktree: write path?
  CronCreate ScheduleWakeup RemoteTrigger: use schedule
  SendMessage PushNotification: use message
  Artifact: use message; read file_path?
  ReadMcpResourceTool ReadMcpResourceDirTool: resource uri server=server
  ? >-
    Skill ExitWorktree CronDelete CronList TaskStop ListAgents ListMcpResourcesTool ToolSearch
    ReportFindings TodoWrite TodoRead TaskCreate TaskGet TaskUpdate TaskList TaskOutput BashOutput
    KillShell AskUserQuestion EnterPlanMode ExitPlanMode
  : none

codex:
  Bash: shell command
  exec_command: shell cmd in=workdir
  write_stdin: code chars
  apply_patch: patch command|input
  view_image: read path
  web_search: use search
  read_mcp_resource: resource uri server=server
  spawn_agent collaborationspawn_agent collaborationfollowup_task followup_task: use subagent
  ? >-
    list_mcp_resources list_mcp_resource_templates wait_agent collaborationwait_agent send_message
    collaborationsend_message interrupt_agent collaborationinterrupt_agent list_agents
    collaborationlist_agents tool_search list_agent_models update_plan request_user_input
    create_goal get_goal update_goal clockcurr_time clocksleep
  : none

gemini:
  run_shell_command: shell command in=dir_path|directory
  read_file: read file_path|absolute_path
  read_many_files: many include|paths
  write_file: write file_path
  replace: edit file_path
  list_directory: list dir_path|path?
  glob: glob pattern in=dir_path|path
  grep_search search_file_content: search dir_path|path? glob=include_pattern|include
  web_fetch: urls prompt|url
  google_web_search: use search
  invoke_agent: use subagent
  read_mcp_resource: resource uri
  ? >-
    activate_skill list_mcp_resources list_background_processes read_background_output write_todos
    update_topic enter_plan_mode exit_plan_mode complete_task ask_user get_internal_docs
    tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks
    tracker_add_dependency tracker_visualize
  : none

goose:
  shell: shell command
  write: write path
  edit: edit path
  tree: list path?
  analyze: search path?
  read_image: source source
  load: source source?
  delegate: use subagent
  execute_typescript: code code
  extensionmanager__read_resource: resource uri server=extension_name
  extensionmanager__manage_extensions: gated
  computercontroller__pdf_tool: read path
  computercontroller__docx_tool computercontroller__xlsx_tool: edit path
  ? >-
    load_skill todo__todo_write extensionmanager__list_resources list_functions
    extensionmanager__search_available_extensions get_function_details
  : none

cursor:
  Shell: shell command in=working_directory|cwd
  Read: read file_path|path
  Write: write file_path|path
  StrReplace Edit: edit file_path|path
  Delete: delete file_path|path
  Grep: search file_path|path? glob=glob
  Glob: glob glob_pattern|pattern in=target_directory|path
  Task Subagent: use subagent
  WebFetch: net url
  WebSearch: use search
  TodoWrite AskQuestion ReadLints: none

opencode:
  bash shell: shell command in=workdir
  read: read filePath|path
  write: write filePath|path
  edit multiedit: edit filePath|path
  apply_patch patch: patch patchText
  list: list path?
  glob: glob pattern in=path
  grep: search path? glob=include
  webfetch: net url
  websearch codesearch: use search
  task subagent: use subagent
  execute: code code
  read_mcp_resource: resource uri server=server
  skill todowrite todoread question list_mcp_resources list_mcp_resource_templates: none

openclaw:
  exec: shell command in=workdir env=env
  code_mode_exec: code command|code
  process: code data|literal|text|keys|hex?
  terminal: code data?
  read memory_get: read path|file_path
  write: write path|file_path
  edit: edit path|file_path
  ls: list path?
  apply_patch: patch input
  file_fetch: read path; gated
  file_write: write path; gated
  dir_list: list path; gated
  dir_fetch: search path; gated
  web_fetch: net url
  canvas: use browser; net url?
  web_search memory_search: use search
  browser: use browser; net targetUrl|url?; read paths?; write path?
  message: use message; source media|filePath|path?
  sessions_send conversations_send conversations_turn: use message
  nodes: code invokeCommand?; write outPath?; gated
  sessions_spawn: use subagent
  automations cron: use schedule; gated
  gateway plugins secrets openclaw skill_workshop portal mobile_ui: gated
  ? >-
    tool_call tool_search tool_describe sessions_list sessions_yield session_status subagents
    agents_list agents_wait conversations_list create_goal get_goal update_goal ask_user
    progress_card
  : none

deerflow:
  bash: shell command
  ls: list path
  read_file: read path
  view_image: read image_path|path
  write_file: write path
  str_replace: edit path
  glob: glob pattern in=path
  grep: search path? glob=glob
  web_fetch: net url
  browser_navigate: use browser; net url
  web_search image_search: use search
  task: use subagent
  present_files: read filepaths|paths
  ask_clarification write_todos: none

# Names that other versions and the frameworks use. They apply in every host.
any:
  Browser: use browser; net url?
  computer_use: use browser; gated
  image_gen.imagegen: use image
  ApplyPatch: patch patch|input|command
  developer__shell: shell command
  developer__write: write path
  developer__edit: edit path
  developer__tree: list path?
  developer__text_editor: read path if command=view; edit path unless command=view; diff diff?
  present_file: read path|file_path|filepath
  git.create_pr git.merge: use merge
  messaging.send: use message

# The reference MCP servers, by the name that each gives itself. They apply behind `apexe proxy`.
secure-filesystem-server:
  read_file read_text_file read_media_file: read path
  read_multiple_files: read paths
  write_file create_directory: write path
  edit_file: edit path
  move_file: move source to=destination
  list_directory list_directory_with_sizes directory_tree search_files: list path

mcp-git:
  ? >-
    git_status git_diff git_diff_staged git_diff_unstaged git_log git_show git_branch
  : read repo_path
  git_commit git_reset git_create_branch git_checkout: edit repo_path
  git_add: edit repo_path; inside files in=repo_path

mcp-fetch:
  fetch: net url
