package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/thlib/go-timezone-local/tzlocal"

	"github.com/chronicle/chronicle/internal/period"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/filter"
)

// queryFlags adds the flags of every command that reads the history.
func (a *app) queryFlags(cmd *cobra.Command) {
	a.jsonFlag(cmd)
	a.localFlag(cmd)
	cmd.Flags().StringVar(&a.zone, "tz", "", "the time `zone` of dates, such as Europe/Berlin (default: this machine's)")
}

func (a *app) jsonFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.json, "json", false, "print the response as JSON, as the REST API gives it")
}

func (a *app) localFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.local, "local", false, "use only this machine, and send nothing")
}

// filterFlags is like queryFlags for a request with a filter, which is filled in before the command runs.
func (a *app) filterFlags(cmd *cobra.Command, request filter.Request) {
	var f filter.Fields
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.Since, "since", "", "from this `time`: 2026-03-01, friday, yesterday, 36h, 7d or RFC 3339")
	flags.StringVar(&f.Until, "until", "", "up to this `time`, in the same spellings")
	flags.StringVar(&f.Repo, "repo", "", "only this `repository`: acme/shop, or just shop")
	flags.StringVar(&f.Branch, "branch", "", "only this `branch`")
	flags.StringVar(&f.Agent, "agent", "", "only this `agent`, such as copilot-cli or vscode")
	a.queryFlags(cmd)
	cmd.PreRun = func(*cobra.Command, []string) {
		f.Tz = a.timeZone()
		filter.Apply(f, request)
	}
}

// timeZone names the asker's zone, so that a server resolves their days as they would.
func (a *app) timeZone() string {
	if a.zone != "" {
		return a.zone
	}
	system, _ := tzlocal.LocalTZ() // a zone with no name goes by its offset
	name := cmp.Or(strings.TrimPrefix(a.getenv("TZ"), ":"), system)
	if _, err := period.Zone(name); err != nil || name == "" {
		return a.now().Format("-07:00")
	}
	return name
}

// A choice is a flag with a few possible values, the first of which is its default.
type choice struct {
	value   string
	choices []string
}

func choiceFlag(cmd *cobra.Command, name, usage string, choices ...string) *choice {
	c := &choice{value: choices[0], choices: choices}
	cmd.Flags().Var(c, name, usage+": "+strings.Join(choices, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag was just added
	return c
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "name" }

func (c *choice) Set(value string) error {
	if c.value = strings.ToLower(value); !slices.Contains(c.choices, c.value) {
		return fmt.Errorf("choose one of %s", strings.Join(c.choices, ", "))
	}
	return nil
}

func pageFlags(cmd *cobra.Command, limit *int32, token *string, byDefault int32) {
	cmd.Flags().Int32VarP(limit, "limit", "n", byDefault, "show at most this `many`")
	cmd.Flags().StringVar(token, "page", "", "show the page with this `token`")
}

// nextPage says how to get the next page, if there is one.
func nextPage(token string) string {
	if token == "" {
		return ""
	}
	return "for more, raise --limit or add --page " + render.Line(token)
}
