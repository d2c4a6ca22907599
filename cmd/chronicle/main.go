// Chronicle is a searchable history of a developer's work with coding agents. This one binary is
// the command line, and with `serve` any or all of the services.
package main

import (
	"os"

	"github.com/chronicle/chronicle/client/commands"
)

func main() { os.Exit(commands.Main()) }
