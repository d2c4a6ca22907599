package git

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"
)

// A Commit is a commit without its contents.
type Commit struct {
	SHA     string
	Parents []string
	// Email and Name are its author's.
	Email, Name            string
	AuthorTime, CommitTime time.Time
	Subject, Body          string
}

// Commits calls visit with each commit since a time that the wanted ones lead to and the known ones do not.
// Either list may name commits that the clone no longer has.
func (c Clone) Commits(ctx context.Context, wanted, known []string, since time.Time, visit func(Commit)) error {
	if len(wanted) == 0 {
		return nil
	}
	input := strings.Join(wanted, "\n") + "\n"
	for _, sha := range known {
		input += "^" + sha + "\n"
	}
	args := []string{
		"rev-list", "--ignore-missing", "--encoding=UTF-8", "--max-age=" + strconv.FormatInt(max(since.Unix(), 1), 10),
		"--format=%H%n%P%n%ae%n%an%n%at%n%ct%n%s%n%b%x00", "--stdin",
	}
	return c.stream(ctx, input, args, func(r *bufio.Reader) error {
		for {
			entry, err := r.ReadString(0)
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			// The first line is rev-list's own.
			if f := strings.SplitN(strings.ToValidUTF8(strings.Trim(entry, "\n\x00")+"\n\n", "\ufffd"), "\n", 9); len(f) == 9 {
				visit(Commit{
					SHA: f[1], Parents: strings.Fields(f[2]), Email: f[3], Name: f[4],
					AuthorTime: unixTime(f[5]), CommitTime: unixTime(f[6]), Subject: f[7], Body: strings.TrimSpace(f[8]),
				})
			}
		}
	})
}

func unixTime(text string) time.Time {
	seconds, _ := strconv.ParseInt(text, 10, 64) // a broken date counts as 1970, as it does for git
	return time.Unix(seconds, 0)
}
