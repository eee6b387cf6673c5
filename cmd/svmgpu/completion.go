package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "write a script that completes commands and flags in bash, zsh or fish",
		ArgsUsage: "SHELL",
		Action:    runCompletion,
	}
}

func runCompletion(c *cli.Context) (err error) {
	// A running app has the parser's help command, which can contain itself.
	app := newApp(io.Discard, io.Discard)
	var script string
	switch strings.Join(c.Args().Slice(), " ") {
	case "bash":
		script = bashCompletion(app)
	case "zsh":
		script = "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion(app)
	case "fish":
		if script, err = app.ToFishCompletion(); err != nil {
			return err
		}
	default:
		return usagef("completion takes one shell: bash, zsh or fish")
	}
	_, err = io.WriteString(c.App.Writer, script)
	return err
}

// bashCompletion lists the words in the script itself. The parser's own scheme would
// run the half-typed command, which it carries out if the line has a "--".
func bashCompletion(app *cli.App) string {
	const script = `_svmgpu() {
	local word=${COMP_WORDS[COMP_CWORD]} choices=
	if [[ $COMP_CWORD == 1 ]]; then
		choices='%s'
	elif [[ $word == -* ]]; then
		case ${COMP_WORDS[1]} in
%s		esac
	fi
	COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _svmgpu svmgpu
`
	var cases strings.Builder
	first := []string{"--help", "--version"}
	for _, command := range app.Commands {
		first = append(first, command.Name)
		fmt.Fprintf(&cases, "\t\t%s) choices='%s' ;;\n", command.Name, strings.Join(longNames(command.Flags), " "))
	}
	return fmt.Sprintf(script, strings.Join(first, " "), cases.String())
}

func longNames(flags []cli.Flag) (names []string) {
	for _, flag := range flags {
		names = append(names, "--"+flag.Names()[0])
	}
	return names
}
