package commands

import "github.com/spf13/cobra"

func (a *app) reportCommands() []*cobra.Command {
	return []*cobra.Command{a.standupCommand(), a.demoCommand()}
}
