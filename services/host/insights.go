package host

import "github.com/chronicle/chronicle/services/insights"

func (n *node) registerInsights() error {
	service, err := insights.New(insights.Options{Search: n.services, Redis: n.redis, Settings: n.settings.Insights, Now: n.now, Log: n.log})
	if err != nil {
		return err
	}
	service.Register(n.servers)
	insights.NewAsker(service, n.services, n.settings.Chat, n.settings.Redaction).Register(n.servers)
	return nil
}
