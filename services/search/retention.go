package search

import (
	"context"
	"fmt"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/accounts"
)

// expiredPerBatch is how many sessions expire at a time.
const expiredPerBatch = 500

// daysAgo returns the start of a retention period, or the zero time if there is none.
func (s *Service) daysAgo(days int) time.Time {
	if days == 0 {
		return time.Time{}
	}
	return s.now().AddDate(0, 0, -days)
}

// refuseExpired returns the result of an upload that retention would only remove again, or else nil.
func (s *Service) refuseExpired(upload *chroniclev1.Upload) *chroniclev1.UploadResult {
	days, session := s.settings().RetentionDays, upload.GetCopy().GetSession()
	// Unless the copy says when it ended, only all of its turns can.
	partial := upload.GetStaged() || len(upload.GetTurns()) == 0 || len(upload.GetTurns()) < len(upload.GetCopy().GetTurnHashes())
	oldest := s.daysAgo(days)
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

func (s *Service) applyRetention(ctx context.Context) error {
	settings := s.settings()
	if !settings.Enabled() {
		return nil
	}
	for more := settings.RetentionDays > 0; more; {
		keys, err := s.store.Expire(ctx, s.daysAgo(settings.RetentionDays), expiredPerBatch)
		if err != nil {
			return err
		}
		ids := map[string][]string{}
		for _, key := range keys {
			ids[key.Owner] = append(ids[key.Owner], key.ID)
		}
		for owner := range ids {
			if err := s.accounts.UnshareSessions(ctx, owner, ids[owner]); err != nil {
				return err
			}
			if err := s.accounts.Note(ctx, accounts.Expire, owner, fmt.Sprint("sessions: ", len(ids[owner]))); err != nil {
				return err
			}
		}
		more = len(keys) > 0
	}
	return s.accounts.Prune(ctx, s.daysAgo(settings.AuditRetentionDays))
}
