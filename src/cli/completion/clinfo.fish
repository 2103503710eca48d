# fish completion for clinfo. The lists come from the program, so they match its version.

function __clinfo_conditions
    if set -l file (string replace -rf -- '^(--[a-z]+=)?@' '' (commandline -ct))
        __fish_complete_path $file | string replace -r '^' @
    else
        clinfo --complete conditions
    end
end

clinfo --complete options | while read -l -d \t name kind help
    set -l option -l (string sub -s 3 -- $name)
    string match -q -- '--*' $name; or set option -s (string sub -s 2 -- $name)
    switch $kind
        case none
            complete -c clinfo $option -d $help
        case text
            complete -c clinfo $option -x -d $help
        case file
            complete -c clinfo $option -r -F -d $help
        case user
            complete -c clinfo $option -x -a '(__fish_complete_users)' -d $help
        case pid
            complete -c clinfo $option -x -a '(__fish_complete_pids)' -d $help
        case conditions
            complete -c clinfo $option -x -a '(__clinfo_conditions)' -d $help
        case '*'
            complete -c clinfo $option -x -a "(clinfo --complete $kind)" -d $help
    end
end
complete -c clinfo -n 'contains -- -- (commandline -opc)' -a '(__fish_complete_command)'
