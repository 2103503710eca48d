#compdef clinfo
# The lists come from the program, so they match its version.

local dashes=${words[(i)--]}
if (( dashes < CURRENT )); then
    shift $dashes words
    (( CURRENT -= dashes ))
    _normal
    return
fi

local name kind help action
local -a specs
while IFS=$'\t' read -r name kind help; do
    case $kind in
    none) action= ;;
    text) action=':value: ' ;;
    file) action=':file:_files' ;;
    user) action=':user:_users' ;;
    pid) action=':process:_pids' ;;
    conditions) action=":condition:{if compset -P @; then _files; else compadd $($words[1] --complete $kind | tr '\n' ' '); fi}" ;;
    *) action=":property:($($words[1] --complete $kind | tr '\n' ' '))" ;;
    esac
    [[ -n $action && $name == --* ]] && name+='='
    specs+=("*${name}[$help]$action")
done < <($words[1] --complete options)
_arguments $specs '*:report:_files'
