package commands

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/client/sync"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) shareCommand() *cobra.Command {
	r := &chroniclev1.CreateShareRequest{}
	cmd := &cobra.Command{
		Use: "share [ID] --with AUDIENCE", Short: "Let your team or organisation read a session", Args: cobra.MaximumNArgs(1),
		Long: "Let others read a session, and the turns that it gains later. With --repo, let them read all your\n" +
			"sessions, past and future, that work in that repository and in no other.",
		Example:           "  chronicle share 7a2f9870 --with org\n  chronicle share --repo acme/shop --with team:payments",
		ValidArgsFunction: a.completeSession,
	}
	cmd.Flags().StringVar(&r.Audience, "with", "", "the `audience`: org, team:NAME, or team if you have only one")
	cmd.Flags().StringVar(&r.Repository, "repo", "", "share your sessions in this `repository`")
	_ = cmd.MarkFlagRequired("with") // the flag was just added
	return onServer(a, cmd, func(ctx context.Context, s server, args []string) (*chroniclev1.CreateShareResponse, error) {
		l, err := a.fresh(ctx)
		if err != nil {
			return nil, err
		}
		synced, err := l.SyncFirst(ctx, sync.Options{Reconcile: true})
		if sync.LacksConsent(err) {
			a.warn("%s", err) // what the account already has can be shared
		} else if err != nil {
			return nil, err
		}
		r.SessionId = strings.Join(args, "")
		shared, err := s.CreateShare(ctx, r)
		if status.Code(err) == codes.NotFound && r.GetSessionId() != "" {
			here, _ := session(ctx, l.Local(), r.GetSessionId()) // if it is not here either, the server's answer stands
			if reason := synced.Kept[here.GetId()] + synced.Refused[here.GetId()]; reason != "" {
				err = fmt.Errorf("that session is kept off the server (%s), so it cannot be shared", reason)
			}
		}
		return shared, err
	}, func(p render.Printer, shared *chroniclev1.CreateShareResponse) {
		p.Printf("Shared %s with %s.", render.Shared(shared.GetShare()), render.Audience(shared.GetShare()))
	})
}

func (a *app) unshareCommand() *cobra.Command {
	r := &chroniclev1.DeleteSharesRequest{}
	cmd := &cobra.Command{Use: "unshare [ID]", Short: "Take a share back, at once", Args: cobra.MaximumNArgs(1), ValidArgsFunction: a.completeSession}
	cmd.Flags().StringVar(&r.Audience, "with", "", "only from this `audience`: org or team:NAME (default: all)")
	cmd.Flags().StringVar(&r.Repository, "repo", "", "take back the share of this `repository`")
	return onServer(a, cmd, func(ctx context.Context, s server, args []string) (*chroniclev1.DeleteSharesResponse, error) {
		r.SessionId = strings.Join(args, "")
		return s.DeleteShares(ctx, r)
	}, func(p render.Printer, result *chroniclev1.DeleteSharesResponse) {
		for _, share := range result.GetDeleted() {
			p.Printf("No longer sharing %s with %s.", render.Shared(share), render.Audience(share))
		}
		if len(result.GetDeleted()) == 0 {
			p.Printf("There was no such share.")
		}
		for _, share := range result.GetRemaining() {
			p.Printf("%s %s with %s.", p.Paint(render.Yellow, "You still share"), render.Shared(share), render.Audience(share))
		}
	})
}

func (a *app) sharesCommand() *cobra.Command {
	return onServer(a, &cobra.Command{Use: "shares", Short: "List what you share", Args: cobra.NoArgs},
		func(ctx context.Context, s server, _ []string) (*chroniclev1.ListSharesResponse, error) {
			r := &chroniclev1.ListSharesRequest{}
			return allPages(ctx, s.ListShares, r, &r.PageToken)
		},
		func(p render.Printer, listed *chroniclev1.ListSharesResponse) {
			if len(listed.GetShares()) == 0 {
				p.Printf("You share nothing.")
				return
			}
			p.Shares(listed.GetShares())
		})
}
