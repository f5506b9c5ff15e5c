"""Homework on the workbench: questions, each student's own data, answers and marks."""
