# Completion of cimsim in fish. It asks cimsim what to offer.

function __cimsim_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    set -l answer ($program --complete $words[2..] "$typed" 2>/dev/null)
    set -l value (string replace -r '.*=' '' -- "$typed")
    set -l start (string replace -r '[^=]*$' '' -- "$typed")
    set -l offers $answer[2..]
    switch "$answer[1]"
        case files
            set -a offers (__fish_complete_path "$value")
        case folders
            set -a offers (__fish_complete_directories "$value")
    end
    string join \n -- "$start"$offers
end

complete -c cimsim -f -a '(__cimsim_complete)'
