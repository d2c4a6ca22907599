package commands

import (
	"context"

	"github.com/spf13/cobra"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) readsCommand() *cobra.Command {
	r := &chroniclev1.ListReadsRequest{}
	cmd := &cobra.Command{Use: "reads", Short: "List who has read your sessions", Args: cobra.NoArgs}
	a.eventFlags(cmd, &r.Since, &r.Until)
	pageFlags(cmd, &r.Limit, &r.PageToken, 50)
	return onServer(a, cmd, func(ctx context.Context, s server, _ []string) (*chroniclev1.ListReadsResponse, error) {
		r.Tz = a.timeZone()
		return s.ListReads(ctx, r)
	}, func(p render.Printer, listed *chroniclev1.ListReadsResponse) {
		printEvents(p, listed.GetEvents(), listed.GetNextPageToken(), "No reads.")
	})
}

func (a *app) auditCommand() *cobra.Command {
	r := &chroniclev1.ListAuditEventsRequest{}
	cmd := &cobra.Command{Use: "audit", Short: "Query the audit log", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&r.Actor, "actor", "", "only what the user with this `name` did")
	cmd.Flags().StringVar(&r.User, "user", "", "only what concerned the user with this `name`")
	cmd.Flags().StringVar(&r.Action, "action", "", "only this `action`, such as read, share or create-token")
	a.eventFlags(cmd, &r.Since, &r.Until)
	pageFlags(cmd, &r.Limit, &r.PageToken, 50)
	return onServer(a, cmd, func(ctx context.Context, s server, _ []string) (*chroniclev1.ListAuditEventsResponse, error) {
		r.Tz = a.timeZone()
		return s.ListAuditEvents(ctx, r)
	}, func(p render.Printer, listed *chroniclev1.ListAuditEventsResponse) {
		printEvents(p, listed.GetEvents(), listed.GetNextPageToken(), "No events.")
	})
}

func (a *app) eventFlags(cmd *cobra.Command, since, until *string) {
	cmd.Flags().StringVar(since, "since", "", "from this `time`: 2026-03-01, friday, yesterday, 36h, 7d or RFC 3339")
	cmd.Flags().StringVar(until, "until", "", "up to this `time`, in the same spellings")
	cmd.Flags().StringVar(&a.zone, "tz", "", "the time `zone` of dates, such as Europe/Berlin (default: this machine's)")
}

func printEvents(p render.Printer, events []*chroniclev1.AuditEvent, next, none string) {
	if len(events) == 0 {
		p.Printf("%s", none)
		return
	}
	p.Events(events)
	if next != "" {
		p.Printf("\n%s", p.Paint(render.Dim, nextPage(next)))
	}
}
