// Package git asks the git program about a clone, and changes nothing in it.
//
// It uses only commands that read objects and refs. None takes a lock or looks at the working tree, where
// git would run the filters and monitors that a repository's settings name.
package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// ErrMissing is the cause when git is not installed.
var ErrMissing = errors.New("git is not installed")

// A Clone is a repository on this machine.
type Clone struct {
	// Dir is git's own folder, such as shop/.git.
	Dir string
}

// safeguards turn off what could start another program or reach the network.
var safeguards = []string{
	"--no-pager", "--no-optional-locks", "--no-replace-objects",
	"-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c", "log.showSignature=false",
	"-c", "protocol.allow=never", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
}

// environment is the process's own, without the variables by which a hook that started us would steer git elsewhere.
func environment() []string {
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG_GLOBAL=") && !strings.HasPrefix(variable, "GIT_CONFIG_NOSYSTEM=")
	})
	// A partial clone fetches what it lacks, unless it is told not to or has no protocol to do it with.
	return append(variables, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0", "GIT_FLUSH=0", "LC_ALL=C")
}

// stream runs git with the given standard input, and has read take its output.
func (c Clone) stream(ctx context.Context, input string, args []string, read func(*bufio.Reader) error) error {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(safeguards, []string{"--git-dir", c.Dir}, args)...)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = c.Dir, environment(), strings.NewReader(input), &complaint, 100*time.Millisecond
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return ErrMissing
	} else if err != nil {
		return fmt.Errorf("run git: %w", err)
	}
	// A wrapper's child may hold the pipe open after the wrapper is killed.
	defer context.AfterFunc(ctx, func() { _ = output.Close() })()
	readErr := read(bufio.NewReaderSize(output, 64<<10))
	_ = output.Close() // git ends if the reading did
	err = cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && complaint.Len() > 0:
		cause, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n")
		return fmt.Errorf("%s (%w)", cause, err)
	case readErr != nil:
		return readErr
	}
	return err
}

// output runs git and returns what it prints.
func (c Clone) output(ctx context.Context, input string, args ...string) (text string, err error) {
	err = c.stream(ctx, input, args, func(r *bufio.Reader) error {
		all, err := io.ReadAll(r)
		text = string(all)
		return err
	})
	return text, err
}

// answersNo reports whether git exited with 1, which is how some of its commands say that they found nothing.
func answersNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// eachLine calls visit with each line, without its line feed. Of a very long line it gives only the start.
func eachLine(r *bufio.Reader, visit func(line []byte)) error {
	for {
		line, more, err := r.ReadLine()
		if err == nil {
			visit(line)
		}
		for more && err == nil {
			_, more, err = r.ReadLine()
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
