package demo

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// BlameFile is a file in the Clone with lines from a session, from the developer, and not yet committed.
const BlameFile = "invoice/number.go"

// Clone returns the folder of the one repository that really exists under a home folder.
func Clone(home string) string { return filepath.Join(home, "src", "billing") }

const (
	numberStart = "package invoice\n\n// A Number identifies an invoice to the customer and to the tax office.\ntype Number struct{ Year, Serial int }\n"
	numberNext  = "\n// Next returns the number after this one. Each year starts again, without gaps.\n" +
		"func (n Number) Next(issuedInYear int) Number {\n\tif issuedInYear != n.Year {\n\t\treturn Number{Year: issuedInYear, Serial: 1}\n\t}\n" +
		"\treturn Number{Year: n.Year, Serial: n.Serial + 1}\n}\n"
	numberCredit = "\n// IsCreditNote reports whether the number is from the series that refunds use.\n" +
		"func (n Number) IsCreditNote() bool { return n.Serial >= firstCreditNoteSerial }\n"
)

// billing tells of work that the developer committed by hand, to a new branch, and merged on the forge. No log
// says so, and only the clone does. It returns that history as input for `git fast-import`.
func (w *week) billing(folder string) string {
	p := project{"acme/billing", filepath.ToSlash(folder)}
	w.start(10*time.Hour, p, "main", sonnet, "What the auditor asked for").
		ask("The auditor wants invoice numbers that start again each year and have no gaps").
		read(BlameFile).replace(BlameFile, numberStart, numberStart+numberNext).run("go test ./invoice", "ok  \tacme/billing/invoice\t0.18s").
		reply("`Number.Next` starts a new series each year.")
	w.start(2*time.Hour, p, "main", sonnet, "Tell credit notes from invoices").
		ask("Credit notes need their own series. Start with a way to tell them apart in invoice/number.go.").
		replace(BlameFile, numberNext, numberNext+numberCredit).reply("`IsCreditNote` goes by the serial.")

	const title = "Number invoices by year, without gaps"
	var history strings.Builder
	commit := func(mark int, branch string, ago time.Duration, message, parents, contents string) {
		fmt.Fprintf(&history, "commit refs/heads/%s\nmark :%d\ncommitter Demo <demo@example.com> %d +0000\ndata %d\n%s\n%sM 644 inline %s\ndata %d\n%s\n",
			branch, mark, w.now.Add(-ago).Unix(), len(message), message, parents, BlameFile, len(contents), contents)
	}
	commit(1, "main", 40*day, "Add invoice numbers", "", numberStart)
	commit(2, "invoice-numbers", 9*time.Hour, title, "from :1\n", numberStart+numberNext)
	commit(3, "main", 7*time.Hour, "Merge pull request #88 from acme/invoice-numbers\n\n"+title, "from :1\nmerge :2\n", numberStart+numberNext)
	return history.String()
}

// writeClone makes the repository, with an edit that is not committed. Without git, the demo goes by its logs alone.
func writeClone(folder, history string) error {
	if err := os.MkdirAll(filepath.Join(folder, filepath.Dir(BlameFile)), 0o700); err != nil {
		return err
	}
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	environment = append(environment, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	// A reflog would have the time and the name of whoever runs the demo.
	for _, args := range []string{"init --quiet --template=", "symbolic-ref HEAD refs/heads/main", "remote add origin https://github.com/acme/billing.git", "-c core.logAllRefUpdates=false fast-import --quiet"} {
		cmd := exec.Command("git", strings.Fields(args)...)
		cmd.Dir, cmd.Stdin, cmd.Env = folder, strings.NewReader(history), environment
		if said, err := cmd.CombinedOutput(); errors.Is(err, exec.ErrNotFound) {
			break
		} else if err != nil {
			return fmt.Errorf("git %s: %s (%w)", args, bytes.TrimSpace(said), err)
		}
	}
	return os.WriteFile(filepath.Join(folder, BlameFile), []byte(numberStart+numberNext+numberCredit), 0o600)
}
