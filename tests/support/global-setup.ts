import { randomUUID } from "node:crypto";
import pg from "pg";
import { migrate } from "@/lib/db/migrate";

export default async function setUp(project) {
  const server = new URL(process.env.TEST_DATABASE_URL!);
  const template = `template_${randomUUID().replaceAll("-", "")}`;
  const admin = new pg.Client(server.href);
  await admin.connect();
  await admin.query(`CREATE DATABASE ${template}`);
  await migrate(new URL(`/${template}`, server).href, "prisma/migrations");
  project.provide("postgres", { server: server.href, template });
  return async () => {
    await admin.query(`DROP DATABASE ${template}`);
    await admin.end();
  };
}
