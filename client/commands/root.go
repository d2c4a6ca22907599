// Package commands is the command line. Each command is one file, and is a thin front on the
// services: it makes a request, and prints the response for a person or as JSON.
package commands

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/chronicle/chronicle/client/laptop"
	"github.com/chronicle/chronicle/internal/platform/version"
	"github.com/chronicle/chronicle/internal/present/render"
)

// Main runs the command in os.Args, and returns the process's exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, environ: os.Environ(), now: time.Now}
	err := a.run(ctx, os.Args[1:])
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return 130
	}
	fmt.Fprintln(a.stderr, "chronicle:", render.Text(laptop.Explain(err)))
	return 1
}

// An exitCode ends the process with nothing more said.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit status ", int(c)) }

// run runs one command, and releases what it opened.
func (a *app) run(ctx context.Context, args []string) error {
	root := a.root()
	root.SetArgs(args)
	return errors.Join(root.ExecuteContext(ctx), a.close())
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "chronicle",
		Short: "A searchable history of your work with coding agents",
		Long: "Chronicle reads the logs that your coding agents already write, and answers from them.\n" +
			"There is nothing to set up: start with `chronicle standup`, or `chronicle demo` if you have no logs.",
		Version: version.String(), SilenceErrors: true, SilenceUsage: true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().StringVar(&a.configFile, "config", "", "read settings from this `file`")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	cobra.EnableCommandSorting = false
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Reports:", a.reportCommands()},
		{"Sessions:", []*cobra.Command{a.searchCommand(), a.blameCommand(), a.sessionsCommand(), a.showCommand(), a.resumeCommand(), a.exportCommand(), a.deleteCommand()}},
		{"Agents and the browser:", []*cobra.Command{a.uiCommand(), a.mcpCommand()}},
		{"This machine:", a.captureCommands()},
		{"Your account:", append([]*cobra.Command{a.syncCommand(), a.withdrawCommand()}, a.accountCommands()...)},
		{"Servers:", []*cobra.Command{a.serveCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(&cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { fmt.Fprintln(a.stdout, "chronicle", version.String()) },
	})
	return root
}
