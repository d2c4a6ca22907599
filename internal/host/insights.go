package host

import (
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/services/insights"
)

func (n *node) registerInsights(secrets *redact.Filter) error {
	service, err := insights.New(insights.Options{Search: n.services, Redis: n.redis, Settings: n.settings.Insights, Now: n.now, Log: n.log})
	if err != nil {
		return err
	}
	service.Register(n.servers)
	insights.NewAsker(service, n.services, n.settings.Chat, secrets).Register(n.servers)
	return nil
}
