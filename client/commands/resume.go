package commands

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/agent"
)

func (a *app) resumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "resume ID", Short: "Pick a session up again in its agent",
		Long: "Start the session's agent on it, in the folder where it ran. The start of its id is enough.",
		Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeSession,
	}
	a.localFlag(cmd)
	printOnly := cmd.Flags().Bool("print", false, "print the command, and do not run it")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		history, err := a.history(cmd.Context())
		if err != nil {
			return err
		}
		s, err := session(cmd.Context(), history, args[0])
		if err == nil {
			err = errors.Join(rpc.Validate(s), a.close())
		}
		if err != nil {
			return err
		}
		// The command is worked out here, so that no server can choose what this machine runs.
		command, hint := agent.Resume(s.GetAgent(), s.GetId())
		switch {
		case command == nil:
			hint = cmp.Or(s.GetResumeHint(), hint, "it cannot be resumed")
			_, err := fmt.Fprintln(a.stdout, render.Line(render.Join(agent.Name(s.GetAgent())+" has no command for this: "+hint, s.GetCwd())))
			return err
		case *printOnly:
			_, err := fmt.Fprintln(a.stdout, strings.Join(command, " "))
			return err
		}
		// The agent handles Ctrl-C itself, so it is not tied to this command's context.
		process := exec.Command(command[0], command[1:]...)
		process.Stdin, process.Stdout, process.Stderr, process.Env = a.stdin, a.stdout, a.stderr, a.environ
		if info, err := os.Stat(s.GetCwd()); err == nil && info.IsDir() {
			process.Dir = s.GetCwd()
		} else if s.GetCwd() != "" {
			a.warn("the session ran in %s, which is not on this machine", s.GetCwd())
		}
		return runInForeground(process)
	}
	return cmd
}

// runInForeground waits for a process through any number of interrupts, and passes its exit code on.
func runInForeground(process *exec.Cmd) error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	err := process.Run()
	if exited, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitCode(max(1, exited.ExitCode()))
	}
	return err
}
