package commands

import (
	"github.com/spf13/cobra"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) sessionsCommand() *cobra.Command {
	r := &chroniclev1.ListSessionsRequest{}
	cmd := &cobra.Command{Use: "sessions", Aliases: []string{"ls"}, Short: "List sessions, the latest first", Args: cobra.NoArgs}
	a.filterFlags(cmd, r)
	pageFlags(cmd, &r.Limit, &r.PageToken, 20)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		history, err := a.history(cmd.Context())
		if err != nil {
			return err
		}
		listed, err := chroniclev1.NewSearchServiceClient(history).ListSessions(cmd.Context(), r)
		if err != nil {
			return err
		}
		return a.print(listed, func(p render.Printer) {
			if len(listed.GetSessions()) == 0 {
				a.nothingFound(cmd.Context(), p, "No sessions.")
				return
			}
			p.Sessions(listed.GetSessions())
			if more := nextPage(listed.GetNextPageToken()); more != "" {
				p.Printf("\n%s", p.Paint(render.Dim, more))
			}
		})
	}
	return cmd
}

// completeSession offers the ids of recent sessions, from the local store as it is.
func (a *app) completeSession(cmd *cobra.Command, _ []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	a.local = true
	l, err := a.laptop(cmd.Context())
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	listed, _ := chroniclev1.NewSearchServiceClient(l.Local()).ListSessions(cmd.Context(), &chroniclev1.ListSessionsRequest{Limit: 100})
	for _, session := range listed.GetSessions() {
		ids = append(ids, cobra.CompletionWithDesc(session.GetId(), render.Line(session.GetTitle())))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
