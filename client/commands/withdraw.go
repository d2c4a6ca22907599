package commands

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/client/laptop"
	"github.com/chronicle/chronicle/client/sync"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) withdrawCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "withdraw [ID...]", Short: "Take sessions out of your account, and keep them here",
		Long: "Remove sessions from your account, once all that it has of them is saved here. The account remembers that,\n" +
			"so no machine sends them again. They stay on this machine, where --local finds them.",
		Example:           "  chronicle withdraw 7a2f9870\n  chronicle withdraw --undo --all",
		ValidArgsFunction: a.completeSession,
	}
	excluded := cmd.Flags().Bool("excluded", false, "withdraw every session that the exclusions now cover")
	undo := cmd.Flags().Bool("undo", false, "let the sessions sync again")
	all := cmd.Flags().Bool("all", false, "with --undo, every withdrawn session that no exclusion covers")
	cmd.MarkFlagsMutuallyExclusive("excluded", "undo")
	cmd.RunE = func(cmd *cobra.Command, prefixes []string) error {
		if *all && !*undo {
			return errors.New("--all goes with --undo")
		} else if len(prefixes) == 0 && !*excluded && !*all {
			return errors.New("give the ids of sessions, --excluded, or --undo --all")
		}
		ctx := cmd.Context()
		l, err := a.fresh(ctx)
		if err != nil {
			return err
		}
		ids, err := toWithdraw(ctx, l, prefixes, func(reason string) bool {
			return *excluded && reason != sync.ReasonWithdrawn || *all && reason == sync.ReasonWithdrawn
		})
		if err != nil {
			return err
		}
		act, done := l.Withdraw, "Withdrew %s."
		if *undo {
			act, done = l.UndoWithdrawal, "%s may sync again."
		}
		if err := act(ctx, ids); err != nil {
			return err
		}
		a.printer().Printf(done, render.Count(len(ids), "session"))
		return nil
	}
	return cmd
}

// toWithdraw returns the ids of the named sessions, and of those that are held back for a chosen reason.
func toWithdraw(ctx context.Context, l *laptop.Laptop, prefixes []string, chosen func(reason string) bool) (ids []string, err error) {
	for _, prefix := range prefixes {
		s, err := session(ctx, l.Local(), prefix)
		if status.Code(err) == codes.NotFound && l.Remote != nil {
			s, err = session(ctx, l.Attended(), prefix)
		}
		if err != nil {
			return nil, err
		}
		ids = append(ids, s.GetId())
	}
	pending, err := l.SyncStatus(ctx)
	for _, held := range []map[string]string{pending.Kept, pending.Withdrawals} {
		for id, reason := range held {
			if chosen(reason) {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), err
}
