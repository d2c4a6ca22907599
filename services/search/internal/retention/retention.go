// Package retention applies an organisation's limits on how long sessions and audit events are kept.
package retention

import (
	"context"
	"fmt"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// expiredPerBatch is how many sessions expire at a time.
const expiredPerBatch = 500

// A Policy says for how many days things are kept. Zero days is for ever.
type Policy struct {
	SessionDays, AuditDays int
	Now                    func() time.Time
}

// Oldest returns the time before which no session is kept, or the zero time if all are.
func (p Policy) Oldest() time.Time { return p.daysAgo(p.SessionDays) }

// daysAgo returns the start of a retention period, or the zero time if there is none.
func (p Policy) daysAgo(days int) time.Time {
	if days == 0 {
		return time.Time{}
	}
	return p.Now().AddDate(0, 0, -days)
}

// RefuseExpired returns the result of an upload that retention would only remove again, or else nil.
func (p Policy) RefuseExpired(upload *chroniclev1.Upload) *chroniclev1.UploadResult {
	days, session := p.SessionDays, upload.GetCopy().GetSession()
	// Unless the copy says when it ended, only all of its turns can.
	partial := upload.GetStaged() || len(upload.GetTurns()) == 0 || len(upload.GetTurns()) < len(upload.GetCopy().GetTurnHashes())
	oldest := p.Oldest()
	if days == 0 || session.GetEndTime() == nil && partial || !session.GetEndTime().AsTime().Before(oldest) {
		return nil
	}
	for _, turn := range upload.GetTurns() {
		if !turn.GetTime().AsTime().Before(oldest) || !turn.GetEndTime().AsTime().Before(oldest) {
			return nil
		}
	}
	return &chroniclev1.UploadResult{
		SessionId: session.GetId(), Outcome: chroniclev1.UploadOutcome_UPLOAD_OUTCOME_EXCLUDED,
		Reason: fmt.Sprintf("the organisation keeps sessions for %d days", days),
	}
}

// Apply removes the sessions that have expired, with their shares, and prunes the accounts' old records.
func (p Policy) Apply(ctx context.Context, sessions store.Store, accounts *accountstore.Store) error {
	for more := p.SessionDays > 0; more; {
		keys, err := sessions.Expire(ctx, p.Oldest(), expiredPerBatch)
		if err != nil {
			return err
		}
		ids := map[string][]string{}
		for _, key := range keys {
			ids[key.Owner] = append(ids[key.Owner], key.ID)
		}
		for owner := range ids {
			if err := accounts.UnshareSessions(ctx, owner, ids[owner]); err != nil {
				return err
			}
			if err := accounts.Note(ctx, accountstore.Expire, owner, fmt.Sprint("sessions: ", len(ids[owner]))); err != nil {
				return err
			}
		}
		more = len(keys) > 0
	}
	return accounts.Prune(ctx, p.daysAgo(p.AuditDays))
}
