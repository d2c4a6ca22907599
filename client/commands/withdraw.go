package commands

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/chronicle/chronicle/client/laptop"
	"github.com/chronicle/chronicle/client/sync"
	"github.com/chronicle/chronicle/internal/render"
)

func (a *app) withdrawCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "withdraw [ID...]", Short: "Take sessions out of your account, and keep them here",
		Long:              "Remove sessions from your account and stop uploading them. They stay on this machine, where --local finds them.",
		Example:           "  chronicle withdraw 7a2f9870\n  CHRONICLE_EXCLUDE='acme/secret-*' chronicle withdraw --excluded",
		ValidArgsFunction: a.completeSession,
	}
	excluded := cmd.Flags().Bool("excluded", false, "withdraw every session that the exclusions now cover")
	undo := cmd.Flags().Bool("undo", false, "let the sessions sync again")
	cmd.MarkFlagsMutuallyExclusive("excluded", "undo")
	cmd.RunE = func(cmd *cobra.Command, prefixes []string) error {
		if len(prefixes) == 0 && !*excluded {
			return errors.New("give the ids of sessions, or --excluded")
		}
		ctx := cmd.Context()
		l, err := a.fresh(ctx)
		if err != nil {
			return err
		}
		ids, err := toWithdraw(ctx, l, prefixes, *excluded)
		if err == nil {
			err = l.SetWithdrawn(ctx, ids, !*undo)
		}
		if err != nil {
			return err
		}
		if l.Remote != nil {
			if _, err := l.Sync(ctx, sync.Options{}); err != nil {
				return fmt.Errorf("noted here, and the account will follow at the next sync that works: %w", err)
			}
		}
		if *undo {
			a.printer().Printf("%s may sync again.", render.Count(len(ids), "session"))
		} else {
			a.printer().Printf("Withdrew %s.", render.Count(len(ids), "session"))
		}
		return nil
	}
	return cmd
}

// toWithdraw takes only sessions that are on this machine, as withdrawing any other would lose it.
func toWithdraw(ctx context.Context, l *laptop.Laptop, prefixes []string, excluded bool) (ids []string, err error) {
	for _, prefix := range prefixes {
		s, err := session(ctx, l.Local(), prefix)
		if err != nil {
			return nil, fmt.Errorf("on this machine: %w", err)
		}
		ids = append(ids, s.GetId())
	}
	if !excluded {
		return ids, nil
	}
	pending, err := l.SyncStatus(ctx)
	for id := range pending.Kept {
		ids = append(ids, id)
	}
	return ids, err
}
