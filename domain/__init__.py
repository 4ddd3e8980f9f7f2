"""Rules, tables and queries. Every query is scoped by user; nothing here knows LangChain or HTTP."""
