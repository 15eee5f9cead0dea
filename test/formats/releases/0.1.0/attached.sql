PRAGMA user_version = 1;
CREATE TABLE attachments (id AS (doc ->> 'id'), doc TEXT NOT NULL);
CREATE UNIQUE INDEX attachment_key ON attachments (id);
CREATE UNIQUE INDEX one_for_an_agent ON attachments (doc ->> 'goal', doc ->> 'agent');
CREATE TABLE entries (
    id AS (doc ->> 'id') STORED, attachment AS (doc ->> 'attachment') STORED, "key" AS (doc ->> 'key') STORED,
    state AS (doc ->> 'state') STORED, position AS (doc ->> 'position') STORED, claim AS (doc ->> 'claim') STORED,
    doc TEXT NOT NULL
  );
CREATE UNIQUE INDEX entry_key ON entries (id);
CREATE UNIQUE INDEX sent_once ON entries (attachment, "key");
CREATE INDEX entry_order ON entries (attachment, position);
CREATE INDEX entry_state ON entries (attachment, state, position);
CREATE INDEX entry_claim ON entries (attachment, claim);
INSERT INTO attachments (doc) VALUES ('{"host":"editor","session":"thread-1","route":"bridge","id":"attached-a0b7ce25-d467-4c19-8e81-989ad5042a33.5a21c29c","handle":"attached-a0b7ce25-d467-4c19-8e81-989ad5042a33","goal":"goal-e96119b4","agent":"main","workspace":"/srv/goal"}');
INSERT INTO entries (doc) VALUES ('{"key":"k1","delivery":"queue","origin":"web","text":"Begin with the tests.","expires_at":1798887914623,"id":"5f47f342-246e-4962-9cd7-a3ab07edd5f6","attachment":"attached-a0b7ce25-d467-4c19-8e81-989ad5042a33.5a21c29c","position":1,"state":"queued"}');
