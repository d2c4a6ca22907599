package commands

import "github.com/spf13/cobra"

func (a *app) captureCommands() []*cobra.Command {
	return []*cobra.Command{a.statusCommand(), a.reindexCommand(), a.watchCommand(), a.pricesCommand(), a.setupCommand(), a.hookCommand()}
}
